import { matchTemplate } from "../../runtime/typescript/path-template.js";
import type { Piece } from "../../spec/definition.js";
import { piecesOf } from "../../spec/pieces.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { pathInRoot } from "../state/outline.js";

/** The pieces that the file at this absolute path holds, with their names. */
export function piecesIn({ spec, root }: LoadedSpec, path: string): [string, Piece][] {
  const file = pathInRoot(root, path);
  return Object.entries(piecesOf(spec)).filter(([, piece]) => matchTemplate(piece.file, file));
}
