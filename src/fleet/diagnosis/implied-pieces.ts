import { inboxName } from "../../runtime/typescript/handoffs-inbox.js";
import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import { taskKey } from "../../runtime/typescript/task-id.js";
import { TASKS_PIECE } from "../../runtime/typescript/tasks-settings.js";
import type { Spec } from "../../spec/definition.js";
import { impliedPieces } from "../../spec/pieces.js";
import type { FleetOutline } from "../state/outline.js";
import { Scope } from "../state/scope.js";

/** Counts the pieces of the spec's sections among the others. `spec` holds only sections that have no errors. */
export function withImpliedPieces(outline: FleetOutline, spec: Spec | undefined): FleetOutline {
  const sound = new Set((spec ? impliedPieces(spec) : []).map(({ name }) => name));
  return { ...outline, pieces: [...outline.pieces, ...outline.implied.filter(({ name }) => sound.has(name))] };
}

/** Takes in the files of those pieces too, which the tree leaves out. */
export function wholeScope(outline: FleetOutline, loggedFiles?: string[]): Scope {
  return new Scope({ ...outline, implied: [] }, loggedFiles);
}

/** A task's id, or an agent's name, as it stands in the name of its file. One that is already so has a `~`. */
export function memberName(piece: string, name: string): string {
  if (/~[\da-f]{8,20}$/.test(name)) return name;
  return piece === TASKS_PIECE ? taskKey(name) : piece === HANDOFFS_PIECE ? inboxName(name) : name;
}
