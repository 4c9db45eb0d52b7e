import type { JsonPath } from "../base/json-tree.js";
import type { Piece, Spec } from "./definition.js";
import type { ImpliedPiece } from "./sections/section.js";
import { sections } from "./sections/sections.js";

/** A piece with the part of the spec that declares or implies it. */
export interface PlacedPiece {
  name: string;
  at: JsonPath;
  piece: Piece;
}

/** Every piece by its name: those that the spec declares, and then those that its sections imply. */
export function piecesOf(spec: Spec): Record<string, Piece> {
  return Object.fromEntries(placedPieces(spec).map(({ name, piece }) => [name, piece]));
}

export function placedPieces(spec: Spec): PlacedPiece[] {
  const declared = Object.entries(spec.state).map(([name, piece]) => ({ name, at: ["state", name], piece }));
  return [...declared, ...impliedPieces(spec)];
}

export function impliedPieces(spec: Spec): ImpliedPiece[] {
  return sections
    .flatMap((section) => section.pieces(spec))
    .map((each) => (each.piece.file.includes("{run}") ? { ...each, piece: { ...each.piece, lifetime: "run" } } : each));
}
