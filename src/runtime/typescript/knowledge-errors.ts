import { FleetError } from "./errors.js";

/** The conflict is no longer open, or somebody else settled it first. Nothing was settled. */
export class ConflictChangedError extends FleetError {
  override name = "ConflictChangedError";
}
