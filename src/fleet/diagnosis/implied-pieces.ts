import { inboxName } from "../../runtime/typescript/handoffs-inbox.js";
import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import { taskKey } from "../../runtime/typescript/task-id.js";
import { TASKS_PIECE } from "../../runtime/typescript/tasks-settings.js";
import type { Spec } from "../../spec/definition.js";
import { impliedPieces } from "../../spec/pieces.js";
import type { FleetOutline, PieceOutline } from "../state/outline.js";

/** Adds the pieces that the spec's sections imply. `spec` holds only sections that have no errors. */
export function withImpliedPieces(outline: FleetOutline, spec: Spec | undefined): FleetOutline {
  const missing = (spec ? impliedPieces(spec) : []).filter(
    ({ name }) => !outline.pieces.some((each) => each.name === name),
  );
  const pieces = missing.map(
    ({ name, piece: { description, file, format, concurrency, writers, initial } }): PieceOutline => ({
      name,
      description,
      format,
      concurrency,
      writers,
      template: normalizeTemplate(file),
      initial: initial === undefined ? undefined : JSON.stringify(initial),
      line: 1,
      column: 1,
      escapes: false,
    }),
  );
  return { ...outline, pieces: [...outline.pieces, ...pieces] };
}

/** A task's id, or an agent's name, as it stands in the name of its file. One that is already so has a `~`. */
export function memberName(piece: string, name: string): string {
  if (/~[\da-f]{8,20}$/.test(name)) return name;
  return piece === TASKS_PIECE ? taskKey(name) : piece === HANDOFFS_PIECE ? inboxName(name) : name;
}
