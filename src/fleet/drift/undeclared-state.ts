import { join } from "node:path";
import { countOf } from "../../base/quantities.js";
import { matchTemplate, normalizeTemplate } from "../../runtime/typescript/path-template.js";
import type { SpecEdit } from "../../spec/edits/spec-edit.js";
import { placedPieces } from "../../spec/pieces.js";
import { quote, warning } from "../../spec/problem.js";
import { claimOf } from "../../spec/rules/claims.js";
import { nameFault } from "../../spec/rules/names.js";
import { type DraftedPiece, draftPiece, draftPieces, type PieceClues, usesOfKey } from "../infer/draft-pieces.js";
import { groupedBy } from "../infer/grouped-by.js";
import type { DriftProblem } from "./drift-types.js";
import { formerPiece, type Scan } from "./scan.js";
import { addAgentEdits } from "./undeclared-access.js";

const MAX_FINDINGS = 50;

/** Files on disk, and keys of shared files, that no piece stands for. Each comes with a drafted piece. */
export function* undeclaredState(scan: Scan): Iterable<DriftProblem> {
  const { loaded, files, facts, uses, sampler, notes, piecesOf } = scan;
  const pieces = Object.entries(loaded.spec.state);
  const clues: PieceClues = {
    sampler,
    stored: new Set(files),
    uses,
    runs: facts.runs,
    agents: new Set([...facts.agents.keys()].filter((agent) => !nameFault(["agents"], agent))),
    names: new Set(Object.keys(loaded.spec.state)),
    claims: [loaded.spec.events.file, ...placedPieces(loaded.spec).map(({ piece }) => piece.file)].flatMap(
      (file) => claimOf("", file) ?? [],
    ),
    notes,
  };
  // What a moved piece left behind is reported with that piece.
  const formers = pieces.flatMap(([name, piece]) => formerPiece(scan.before, name, piece) ?? []);
  const wasDeclared = (file: string, key?: string): boolean =>
    file === scan.before?.events.file ||
    formers.some((former) => (key === undefined || former.key === key) && matchTemplate(former.file, file));

  const ofSections = new Set(scan.traces.flatMap((trace) => trace.files));
  const unknownFiles = files.filter(
    (file) => piecesOf(file).length === 0 && !ofSections.has(file) && !wasDeclared(file),
  );
  const drafts = [...draftPieces(unknownFiles, clues), ...unknownKeys(scan, clues, wasDeclared)];
  for (const draft of drafts.slice(0, MAX_FINDINGS)) yield problemOf(draft, scan);
  if (drafts.length > MAX_FINDINGS)
    notes.push(`Only ${MAX_FINDINGS} of ${drafts.length} undeclared files and keys are listed.`);
}

function* unknownKeys(
  scan: Scan,
  clues: PieceClues,
  wasDeclared: (file: string, key: string) => boolean,
): Iterable<DraftedPiece> {
  const keyed = Object.entries(scan.loaded.spec.state).filter(([, { key }]) => key !== undefined);
  for (const [template, sharers] of groupedBy(keyed, ([, { file }]) => normalizeTemplate(file))) {
    const files = scan.filesOf(sharers[0]?.[0] ?? "");
    const { shape, partly } = scan.sampler.shapeOf(files, "json");
    const declared = new Set(sharers.map(([, { key }]) => key));
    const own = new Set(files);
    const uses = scan.uses.filter(({ path, piece }) => own.has(path) && !sharers.some(([name]) => name === piece));
    for (const [key, field] of shape.fields) {
      if (declared.has(key) || wasDeclared(files[0] ?? "", key)) continue;
      yield draftPiece(
        { template, files },
        { key, kind: "json", shape: field, partly },
        usesOfKey(key, shape.fields, uses),
        clues,
      );
    }
  }
}

function problemOf({ name, piece, files }: DraftedPiece, scan: Scan): DriftProblem {
  const [example = ""] = files;
  const edits: SpecEdit[] = [
    ...addAgentEdits([...(piece.writers ?? []), ...(piece.readers ?? [])], scan),
    { op: "set", path: ["state", name], value: piece },
  ];
  const where = piece.file === example ? example : `${piece.file} (${countOf(files.length, "file")})`;
  const subject = piece.key === undefined ? where : `The key ${quote(piece.key)} of ${where}`;
  const message = `${subject} is on disk and not in the spec, so nothing checks it or guards its writes.`;
  const fix = { title: `Add to spec as the piece ${quote(name)}`, edits };
  return {
    ...warning(piece.key === undefined ? "undeclared-file" : "undeclared-key", ["state"], message, fix),
    evidence: { file: join(scan.loaded.root, example), line: 0 },
  };
}
