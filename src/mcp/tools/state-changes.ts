// The changes that need no schema of their own, so that one tool serves every piece.
import * as z from "zod";
import { messageOf, Refusal } from "../../base/refusal.js";
import { PartialStateError, VersionConflictError } from "../../runtime/typescript/errors.js";
import { applyPatch, type PatchOperation } from "../../runtime/typescript/json-patch.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import { defineTool, type Toolset } from "../tool.js";
import { partAt, stepsOf } from "../value-page.js";
import { accessorOf, ifVersion, labelInput, pieceChoice, pieceInput, writtenOutput } from "./piece-arguments.js";

const operation = z.strictObject({
  op: z.enum(["add", "replace", "remove"]),
  path: z.string().describe("A JSON Pointer from the piece. /items/- is the end of the list items."),
  value: z.unknown().optional().describe("For add and replace."),
});

export const stateChangeTools: Toolset = (fleet) => {
  const pieces = fleet.pieces.filter(
    ({ name, concurrency }) => concurrency !== "append-only" && fleet.may("write", name),
  );
  const patchable = pieces.filter(({ format }) => format === "json");
  return [
    patchable.length > 0 &&
      defineTool(fleet, {
        name: "state_patch",
        title: "Change part of a piece",
        description:
          "Applies a JSON Patch to a piece, all or nothing, and checks the result against its schema. In a piece that " +
          "others write too, give ifVersion, unless the piece is locked and you only add to a list's end or add a new key.",
        effect: "changes",
        input: { ...pieceInput, patch: z.array(operation).min(1), ifVersion: ifVersion.optional(), ...labelInput },
        schemas: pieceChoice(patchable),
        output: writtenOutput,
        async run({ piece: pieceName, name, patch, ...options }, { sitting }) {
          const piece = fleet.piece(pieceName);
          if (piece.format !== "json") throw new Refusal(`${piece.name} is not JSON. Write its whole value.`);
          const accessor = accessorOf(await sitting.me(), piece, name);
          // Unless it says which status it leaves, a patch must not pass an unfinished value off as complete.
          const allowPartial = options.status !== undefined;
          const isBlind = piece.concurrency !== "single-writer" && options.ifVersion === undefined;
          const change = (value: unknown): unknown => patched(value, patch as PatchOperation[], piece, isBlind);
          if (piece.concurrency !== "versioned" || !fleet.may("write", piece.name)) {
            const { version } = await accessor.update(change, { ...options, allowPartial }).catch(aboutStatus);
            return { piece: piece.name, version };
          }
          requireVersion(piece, options.ifVersion);
          const { value, version } = await accessor.readVersioned({ allowPartial }).catch(aboutStatus);
          if (version !== options.ifVersion) throw new VersionConflictError(piece.name, options.ifVersion!, version);
          return { piece: piece.name, ...(await accessor.write(change(value), options)) };
        },
      }),
    pieces.length > 0 &&
      defineTool(fleet, {
        name: "state_mark",
        title: "Mark a piece partial or complete",
        description:
          "Changes a piece's status and leaves its value. Readers of a partial piece are refused, with the note.",
        effect: "changes",
        input: {
          ...pieceInput,
          ...labelInput,
          status: z.enum(["complete", "partial"]),
          ifVersion: ifVersion.optional(),
        },
        schemas: pieceChoice(pieces),
        output: writtenOutput,
        async run({ piece, name, status, note, ifVersion }, { sitting }) {
          const found = fleet.piece(piece);
          return { piece, ...(await accessorOf(await sitting.me(), found, name).mark(status, note, { ifVersion })) };
        },
      }),
    pieces.length > 0 &&
      defineTool(fleet, {
        name: "state_delete",
        title: "Delete a piece's value",
        description:
          "Removes a piece's value, or a member of a collection. In a piece that others write too, give ifVersion.",
        effect: "changes",
        input: { ...pieceInput, ifVersion: ifVersion.optional() },
        schemas: pieceChoice(pieces),
        output: writtenOutput,
        async run({ piece, name, ifVersion }, { sitting }) {
          const found = fleet.piece(piece);
          if (pieces.includes(found) && found.concurrency !== "single-writer") requireVersion(found, ifVersion);
          return { piece, ...(await accessorOf(await sitting.me(), found, name).delete({ ifVersion })) };
        },
      }),
  ];
};

function requireVersion({ name }: PieceManifest, version: number | undefined): void {
  if (version !== undefined) return;
  throw new Refusal(
    `Others write ${name} too, so this could undo their work. Read it, and give its version as ifVersion.`,
  );
}

/** `isBlind`: the caller has not shown that it saw the present value, so it may only add. */
function patched(before: unknown, patch: PatchOperation[], piece: PieceManifest, isBlind: boolean): unknown {
  return patch.reduce((value, operation) => {
    stepsOf(operation.path);
    if (isBlind && !onlyAdds(value, operation)) requireVersion(piece, undefined);
    try {
      return applyPatch(value, [operation]);
    } catch (error) {
      throw new Refusal(`${messageOf(error)} Nothing was changed. Read ${piece.name}, and correct the patch.`);
    }
  }, before);
}

function onlyAdds(value: unknown, { op, path }: PatchOperation): boolean {
  if (op !== "add" || path === "") return op === "add" && value === undefined;
  const parent = partAt(value, path.slice(0, path.lastIndexOf("/")));
  const last = stepsOf(path).at(-1)!;
  return isObject(parent) ? !Object.hasOwn(parent, last) : last === "-";
}

function aboutStatus(error: unknown): never {
  if (!(error instanceof PartialStateError)) throw error;
  throw new Refusal(
    error.message.replace(/To use it anyway.*$/, "Give status, to say whether it is complete after your patch."),
  );
}
