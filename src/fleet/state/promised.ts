import { expandTemplate } from "../../runtime/typescript/path-template.js";
import { indexOf } from "./json-index.js";
import type { PieceOutline } from "./outline.js";
import type { FileState, PromisedPiece } from "./snapshot.js";

/** The pieces that have no value in these files. A piece that is kept per run needs one in the current run. */
export function promisedPieces(pieces: PieceOutline[], files: FileState[], run: string | undefined): PromisedPiece[] {
  const written = new Set<string>();
  for (const file of files) {
    for (const held of file.pieces) {
      const isCurrent = run === undefined || held.run === undefined || held.run === run;
      if (isCurrent && !written.has(held.piece) && !lacksKey(file, held.key)) written.add(held.piece);
    }
  }
  return pieces
    .filter(({ name, escapes }) => !escapes && !written.has(name))
    .map(({ name, key, template }) => ({ piece: name, key, path: expandTemplate(template, { run }) }));
}

/** A file that cannot be read may well hold the key. */
function lacksKey({ content }: FileState, key: string | undefined): boolean {
  const index = key === undefined ? undefined : indexOf(content);
  return index !== undefined && key !== undefined && index.find([key]) === undefined;
}
