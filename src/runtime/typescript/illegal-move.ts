import { FleetError } from "./errors.js";

/** The spec does not allow this move of a task or of the phase. Nothing was written. */
export class IllegalMoveError extends FleetError {
  override name = "IllegalMoveError";
  readonly from: string;
  /** Null if the call names no target, and the spec has none for it. */
  readonly to: string | null;
  /** Where it may go instead. */
  readonly legal: readonly string[];

  constructor(refusal: string, move: { from: string; to: string | null; legal: readonly string[] }) {
    super(`${refusal} Legal moves from ${move.from}: ${move.legal.join(", ") || "none"}.`);
    this.from = move.from;
    this.to = move.to;
    this.legal = [...move.legal];
  }
}
