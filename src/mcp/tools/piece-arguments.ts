// How the tools name a piece, and find it.
import * as z from "zod";
import { Refusal } from "../../base/refusal.js";
import type { Collection } from "../../runtime/typescript/api.js";
import type { UntypedPiece } from "../../runtime/typescript/fleet.js";
import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import type { Me } from "../served-fleet.js";
import { oneOf } from "../tool.js";

export const memberName = z.string().describe("The member's name, if the piece is a collection of files.");
export const pieceInput = { piece: z.string().describe("The piece of state."), name: memberName.optional() };
export const labelInput = {
  status: z
    .enum(["complete", "partial"])
    .optional()
    .describe("Say partial if the value is unfinished, so that readers are warned. Default complete."),
  note: z.string().optional().describe("Why, for readers and the log."),
};
export const ifVersion = z
  .int()
  .min(0)
  .describe(
    "The version that state_read gave: 0 if it was never written. If it has changed since, the call is refused.",
  );
export const writtenOutput = { piece: z.string(), version: z.int().describe("The piece's version after the change.") };

export function pieceChoice(pieces: readonly PieceManifest[]): { piece: object } {
  return { piece: oneOf(pieces.map(({ name }) => name)) };
}

export function isCollection({ file }: PieceManifest): boolean {
  return file.includes("{name}");
}

export function requireMember(piece: PieceManifest, name: string | undefined): void {
  if (isCollection(piece) === (name !== undefined)) return;
  throw new Refusal(
    name === undefined
      ? `${piece.name} is a collection of files. Give name; state_read without it lists the members.`
      : `${piece.name} is not a collection. Leave out name.`,
  );
}

export function accessorOf(me: Me, piece: PieceManifest, name: string | undefined): UntypedPiece {
  requireMember(piece, name);
  const accessor = me.state[piece.name];
  return name === undefined ? (accessor as UntypedPiece) : (accessor as Collection<UntypedPiece>).at(name);
}
