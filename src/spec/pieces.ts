import type { Piece, Spec } from "./definition.js";
import type { PlacedPiece } from "./sections/section.js";
import { sections } from "./sections/sections.js";

export type { PlacedPiece };

/** Every piece by its name: those that the spec declares, and then those that its sections imply. */
export function piecesOf(spec: Spec): Record<string, Piece> {
  return Object.fromEntries(placedPieces(spec).map(({ name, piece }) => [name, piece]));
}

export function placedPieces(spec: Spec): PlacedPiece[] {
  const declared = Object.entries(spec.state).map(([name, piece]) => ({ name, at: ["state", name], piece }));
  return [...declared, ...impliedPieces(spec)];
}

export function impliedPieces(spec: Spec): PlacedPiece[] {
  return sections
    .flatMap((section) => section.pieces(spec))
    .map((each) => (each.piece.file.includes("{run}") ? { ...each, piece: { ...each.piece, lifetime: "run" } } : each));
}
