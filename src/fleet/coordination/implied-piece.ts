import { Refusal } from "../../base/refusal.js";
import { FileStore } from "../../runtime/typescript/file-store.js";
import type { Manifest, SectionName } from "../../runtime/typescript/manifest.js";
import { PieceType } from "../../runtime/typescript/piece-type.js";

/** What it takes to read a section's piece. Making the store writes nothing. */
export function openImplied(manifest: Manifest, root: string, section: SectionName, piece: string) {
  const spec = manifest.pieces.find(({ name }) => name === piece);
  if (!spec) throw new Refusal(`The spec has no ${section}. To switch it on, add "${section}": {}.`);
  const store = new FileStore(root, manifest.events.file, manifest.locks);
  return { store, type: new PieceType(spec, manifest), settings: manifest.sections?.[section] };
}
