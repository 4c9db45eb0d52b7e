import { contentHash } from "../runtime/typescript/content-hash.js";
import { canonicalJson } from "../runtime/typescript/json-value.js";
import { isImplied, type Manifest, MANIFEST_FORMAT, type PieceManifest } from "../runtime/typescript/manifest.js";
import { normalizeTemplate } from "../runtime/typescript/path-template.js";
import { mayWrite, readersOf, writersOf } from "../spec/access.js";
import type { Piece, Spec } from "../spec/definition.js";
import { piecesOf } from "../spec/pieces.js";
import { reservedEventTypes, sections } from "../spec/sections/sections.js";

const FINGERPRINT_LENGTH = 16;

/** What the runtimes are told of a valid spec. `openManifest(buildManifest(spec), { root })` opens its fleet. */
export function buildManifest(spec: Spec): Manifest {
  const pieces = Object.entries(piecesOf(spec)).map(([name, piece]) => ({
    ...piece,
    name,
    file: normalizeTemplate(piece.file),
  }));
  const hashesOnly = new Set(pieces.filter((piece) => piece.history === "hashes").map((piece) => piece.file));
  const definitionsHash = contentHash(canonicalJson(spec.$defs));
  const { backoffMs, deadlineMs, leaseMs, sync, foreign } = spec.locks;
  const types = Object.entries(spec.events.types).map(
    ([name, { version, schema }]) => [name, { version, ...(schema !== undefined && { schema }) }] as const,
  );

  const reserved = reservedEventTypes(spec);
  const settings = sections.map((section) => [section.name, section.manifest(spec)] as const).filter(([, on]) => on);

  function pieceManifest(piece: Piece & { name: string }): PieceManifest {
    const { name, file, key, format, concurrency, schema, initial } = piece;
    const restorers = restorersOf(spec, piece, isImplied(name));
    const meaning = canonicalJson([format, key ?? null, schema ?? true, definitionsHash]);
    return {
      name,
      file,
      ...(key !== undefined && { key }),
      format,
      concurrency,
      lifetime: file.includes("{run}") ? "run" : piece.lifetime,
      history: hashesOnly.has(file) ? "hashes" : "full",
      writers: concurrency === "read-only" ? [] : writersOf(spec, piece),
      readers: readersOf(spec, piece),
      ...(restorers.length > 0 && { restorers }),
      ...(schema !== undefined && { schema }),
      ...(initial !== undefined && { initial }),
      fingerprint: contentHash(meaning).slice(0, FINGERPRINT_LENGTH),
    };
  }

  return {
    format: MANIFEST_FORMAT,
    name: spec.name,
    root: spec.root.replaceAll("\\", "/"),
    agents: Object.keys(spec.agents),
    pieces: pieces.map(pieceManifest),
    events: {
      file: normalizeTemplate(spec.events.file),
      fields: spec.events.fields,
      types: Object.fromEntries(types),
      ...(reserved.length > 0 && { reserved }),
    },
    locks: { backoffMs, deadlineMs, leaseMs, sync, ...(foreign && { foreign }) },
    $defs: spec.$defs,
    ...(settings.length > 0 && { sections: Object.fromEntries(settings) }),
  };
}

/** Going back is no move that a section lists, so there even a writer needs `mayRollback`. */
function restorersOf(spec: Spec, piece: Piece, isOfSection: boolean): string[] {
  if (piece.concurrency === "read-only" || piece.concurrency === "append-only") return [];
  return Object.keys(spec.agents).filter(
    (agent) => spec.agents[agent]?.mayRollback && (isOfSection || !mayWrite(piece, agent)),
  );
}
