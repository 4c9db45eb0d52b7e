import { relative, sep } from "node:path";
import type { JsonPath } from "../../base/json-tree.js";
import { buildManifest } from "../../codegen/manifest.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import type { Piece, Spec } from "../../spec/definition.js";
import { impliedPieces } from "../../spec/pieces.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { type Fleet, lockSettingsOf } from "../fleet.js";

/** What the tree needs to know of a fleet, as plain data that can be sent to a worker. */
export interface FleetOutline {
  id: string;
  name: string;
  root: string;
  logFile: string;
  leaseMs: number;
  pieces: PieceOutline[];
  /** The pieces that the spec's sections imply, such as `@tasks`. They are shown summed up, and not as files. */
  implied: PieceOutline[];
  /** Set if the spec has sections, and no error that bears on them. */
  manifest?: Manifest;
  spec?: {
    file: string;
    eventMap: Spec["events"]["map"];
    errors: { message: string; line: number; column: number }[];
  };
}

export interface PieceOutline extends Pick<Piece, "description" | "key" | "format" | "concurrency" | "writers"> {
  name: string;
  /** Normalised, with its placeholders. */
  template: string;
  /** As JSON text. */
  initial?: string;
  /** Where the spec declares it. */
  line: number;
  column: number;
  /** Its path leads out of the root, so it is never read. */
  escapes: boolean;
}

export function outlineOf(fleet: Fleet): FleetOutline {
  const { id, name, root, logFile, loaded } = fleet;
  const basics = { id, name, root, logFile, leaseMs: lockSettingsOf(fleet).leaseMs };
  if (!loaded) return { ...basics, pieces: [], implied: [] };
  const { spec, file, findings } = loaded;
  const errors = findings
    .filter(({ severity }) => severity === "error")
    .map(({ message, line, column = 1 }) => ({ message, line, column }));
  const pieces = Object.entries(spec.state).map(([piece, definition]) => pieceOutline(loaded, piece, definition));
  const sections = impliedPieces(spec);
  const implied = sections.map((each) => pieceOutline(loaded, each.name, each.piece, each.at));
  const keys = new Set<JsonPath[number] | undefined>([
    undefined,
    "specVersion",
    "root",
    ...sections.map(({ at }) => at[0]),
  ]);
  const isSound = !findings.some(({ severity, path }) => severity === "error" && keys.has(path[0]));
  const manifest = implied.length > 0 && isSound ? buildManifest(spec) : undefined;
  return { ...basics, pieces, implied, manifest, spec: { file, errors, eventMap: spec.events.map } };
}

/** An absolute path as a snapshot writes it. */
export function pathInRoot(root: string, path: string): string {
  return relative(root, path).split(sep).join("/");
}

function pieceOutline(
  { findings, locate }: LoadedSpec,
  name: string,
  piece: Piece,
  at: JsonPath = ["state", name],
): PieceOutline {
  const { description, key, format, concurrency, writers } = piece;
  const template = normalizeTemplate(piece.file);
  const { line, column = 1 } = locate({ rule: "", severity: "warning", message: "", path: at });
  // A spec with a syntax error has no other findings, so the path's own shape is checked too.
  const escapes =
    /^(\.\.(\/|$)|\/|[a-z]:)/i.test(template) ||
    findings.some(({ rule, path }) => rule === "path-escapes-root" && at.every((step, index) => path[index] === step));
  const initial = piece.initial === undefined ? undefined : JSON.stringify(piece.initial);
  return { name, description, key, format, concurrency, writers, template, initial, line, column, escapes };
}
