import { likelyName } from "../base/likely-name.js";
import { Refusal } from "../base/refusal.js";
import { OwnershipError } from "../runtime/typescript/errors.js";
import type { Manifest, PieceManifest } from "../runtime/typescript/manifest.js";
import { memoryPiece } from "../runtime/typescript/memory-record.js";
import type { CollectionSettings, MemorySettings } from "../runtime/typescript/memory-types.js";

/** `anyone` may read what every agent may, and `operator` everything. */
export type Reader = { agent: string } | "anyone" | "operator";

export function collectionsOf(manifest: Manifest): CollectionSettings[] {
  return (manifest.sections?.memory as MemorySettings | undefined)?.collections ?? [];
}

export function collectionOf(manifest: Manifest, name: string): CollectionSettings {
  const collection = collectionsOf(manifest).find((each) => each.name === name);
  if (collection) return collection;
  const names = collectionsOf(manifest).map((each) => each.name);
  const likely = likelyName(name, names);
  const known = names.length > 0 ? `It has ${names.join(", ")}.` : 'Add one under "memory".';
  throw new Refusal(
    `The spec has no memory collection ${JSON.stringify(name)}. ${likely ? `Did you mean ${likely}?` : known}`,
  );
}

/** It has the collection's file, writers and readers. */
export function ownPieceOf(manifest: Manifest, name: string): PieceManifest {
  return manifest.pieces.find((piece) => piece.name === memoryPiece(name))!;
}

export function mayRecall(manifest: Manifest, name: string, reader: Reader): boolean {
  return mayRead(manifest, ownPieceOf(manifest, name), reader);
}

/** The collection's indexed pieces that the reader may read. Throws if it may not read the collection. */
export function piecesFor(manifest: Manifest, name: string, reader: Reader): string[] {
  const { pieces } = collectionOf(manifest, name);
  if (!mayRecall(manifest, name, reader)) {
    const who = typeof reader === "string" ? "Not every agent may" : `${reader.agent} may not`;
    throw new OwnershipError(`${who} recall from ${name}, by the spec's "readers".`);
  }
  return manifest.pieces
    .filter((piece) => pieces.includes(piece.name) && mayRead(manifest, piece, reader))
    .map((piece) => piece.name);
}

function mayRead({ agents }: Manifest, { readers }: PieceManifest, reader: Reader): boolean {
  return (
    reader === "operator" || (reader === "anyone" ? agents : [reader.agent]).every((agent) => readers.includes(agent))
  );
}
