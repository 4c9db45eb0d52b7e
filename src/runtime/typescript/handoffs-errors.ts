import { FleetError } from "./errors.js";

/** The spec's routes, the limit on cycles, an open conflict or the token budget forbids it. Nothing was sent. */
export class HandoffRefusedError extends FleetError {
  override name = "HandoffRefusedError";
  readonly reason: "route" | "cycle" | "conflict" | "budget";

  constructor(reason: HandoffRefusedError["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** This invocation does not hold the handoff: it never took it, has ended it, or was taken for dead. */
export class HandoffLostError extends FleetError {
  override name = "HandoffLostError";
}
