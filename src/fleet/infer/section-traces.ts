import { posix } from "node:path";
import type { JsonPath } from "../../base/json-tree.js";
import { isImplied, type PieceManifest } from "../../runtime/typescript/manifest.js";
import { memoryPiece } from "../../runtime/typescript/memory-record.js";
import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { SPEC_VERSION, specDefinition } from "../../spec/definition.js";
import { COORDINATION } from "../../spec/design/coordination.js";
import { impliedPieces } from "../../spec/pieces.js";
import type { PlacedPiece } from "../../spec/sections/section.js";
import { sections } from "../../spec/sections/sections.js";
import type { Use } from "./log-facts.js";

const MEMORY_PREFIX = memoryPiece("");

/** Files that the accessors kept for a section, or for one collection of memories. */
export interface SectionTrace {
  /** Where a spec would have it, such as `["tasks"]` or `["memory", "lessons"]`. */
  at: JsonPath;
  /** The least that makes a spec keep it in those files. */
  settings: Record<string, string>;
  files: string[];
  writers: string[];
  eventTypes: readonly string[];
}

/**
 * Those of the files that are a section's: by the piece that the log names, by an earlier spec's pieces, or by being
 * where tasks, knowledge, phases and handoffs are kept by default. `memory/` alone proves nothing, since any fleet may have one.
 */
export function sectionTraces(
  files: readonly string[],
  uses: readonly Use[],
  former: readonly PieceManifest[] = [],
): SectionTrace[] {
  const logged = new Map(
    uses.flatMap(({ path, piece }) => (piece && isImplied(piece) ? [[path, piece] as const] : [])),
  );
  const usual = Object.keys(COORDINATION).flatMap((section) => piecesFor([section], {}));
  const templates = [
    ...former.filter(({ name }) => isImplied(name)),
    ...usual.map(({ name, piece: { file } }) => ({ name, file })),
  ];

  const traces: (Omit<SectionTrace, "writers"> & { pieces: PlacedPiece[] })[] = [];
  const unplaced: string[] = [];
  const holds = (pieces: PlacedPiece[], file: string): boolean =>
    pieces.some(({ piece }) => matchTemplate(piece.file, file));
  for (const file of files) {
    const known = traces.find(({ pieces }) => holds(pieces, file));
    known?.files.push(file);
    if (known) continue;
    const name = logged.get(file) ?? templates.find((each) => matchTemplate(each.file, file))?.name;
    const at = name?.startsWith(MEMORY_PREFIX)
      ? ["memory", name.slice(MEMORY_PREFIX.length)]
      : usual.find((each) => each.name === name)?.at;
    const settings = at && settingsThatCouldGive(file).find((each) => holds(piecesFor(at, each), file));
    const eventTypes = sections.find((section) => section.name === at?.[0])?.eventTypes ?? [];
    if (at && settings) traces.push({ at, settings, eventTypes, files: [file], pieces: piecesFor(at, settings) });
    else unplaced.push(file);
  }

  return traces.map(({ pieces, files: found, ...trace }) => {
    // A sample of the log names only some of a section's files.
    const own = new Set([...found, ...unplaced.filter((file) => holds(pieces, file))]);
    const writers = uses.filter(({ kind, path }) => kind === "write" && own.has(path)).map(({ agent }) => agent);
    return { ...trace, files: [...own], writers: [...new Set(writers)] };
  });
}

/** The simplest first. */
function settingsThatCouldGive(file: string): Record<string, string>[] {
  const folder = posix.dirname(file);
  return [
    {},
    { lifetime: "persistent" },
    { file },
    { folder: posix.dirname(folder) },
    { folder, lifetime: "persistent" },
  ];
}

/** None if the section has no such settings. */
function piecesFor(at: JsonPath, settings: object): PlacedPiece[] {
  const part = at.reduceRight<object>((inner, key) => ({ [key]: inner }), settings);
  const { data } = specDefinition.safeParse({ specVersion: SPEC_VERSION, name: "trace", ...part });
  return data ? impliedPieces(data) : [];
}
