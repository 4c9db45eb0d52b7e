import { FleetError, OwnershipError } from "./errors.js";

export { IllegalMoveError } from "./illegal-move.js";

const MAX_NAMED = 12;

/** This invocation does not have the task: it never claimed it, or has lost it. Nothing was written. */
export class NotAssigneeError extends OwnershipError {
  override name = "NotAssigneeError";
}

/** No task has this id. */
export class UnknownTaskError extends FleetError {
  override name = "UnknownTaskError";

  constructor(id: string) {
    super(`There is no task ${JSON.stringify(id)} on the board. Add it first.`);
  }
}

/** The dependency would make a task wait for itself. */
export class DependencyCycleError extends FleetError {
  override name = "DependencyCycleError";
  /** Each depends on the next, and the last is the first again. */
  readonly cycle: readonly string[];

  constructor(cycle: readonly string[]) {
    const named = cycle.length > MAX_NAMED ? [...cycle.slice(0, MAX_NAMED - 2), "…", ...cycle.slice(-1)] : cycle;
    super(`That would make a cycle of dependencies, so that none of its tasks could start: ${named.join(" -> ")}.`);
    this.cycle = cycle;
  }
}
