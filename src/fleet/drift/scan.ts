import type { Manifest, PieceManifest } from "../../runtime/typescript/manifest.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import type { Piece } from "../../spec/definition.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import type { LogFacts, Use } from "../infer/log-facts.js";
import type { Sampler } from "../infer/sampler.js";
import type { SectionTrace } from "../infer/section-traces.js";
import type { Kind } from "../infer/stored-content.js";
import type { Checker } from "./schema-checker.js";

/** What one scan found on disk, for each comparison to look at. */
export interface Scan {
  loaded: LoadedSpec;
  manifest: Manifest;
  /** The spec as it was last generated, if it has been. */
  before?: Manifest;
  facts: LogFacts;
  uses: Use[];
  files: string[];
  /** The names of the pieces that a file holds. */
  piecesOf: (file: string) => string[];
  filesOf: (piece: string) => string[];
  /** The files that a section kept, and that none of this spec's pieces has. */
  traces: SectionTrace[];
  sampler: Sampler;
  check: Checker;
  checkBefore: Checker;
  notes: string[];
}

/** The piece as it was: the one in the same place, since a rename moves nothing, or else the one of the same name. */
export function formerPiece(
  before: Manifest | undefined,
  name: string,
  { file, key }: Piece,
): PieceManifest | undefined {
  const template = normalizeTemplate(file);
  const pieces = before?.pieces ?? [];
  return pieces.find((old) => old.file === template && old.key === key) ?? pieces.find((old) => old.name === name);
}

export function kindOfPiece({ concurrency, format }: Pick<Piece, "concurrency" | "format">): Kind {
  return concurrency === "append-only" ? "lines" : format;
}
