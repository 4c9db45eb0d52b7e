import { hasErrors } from "../../base/finding.js";
import { buildManifest } from "../../codegen/manifest.js";
import { memoized } from "../../base/memoized.js";
import { segmentsOf } from "../../log/find-logs.js";
import { isImplied, type PieceManifest } from "../../runtime/typescript/manifest.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { fleetOfSpec } from "../fleet.js";
import { groupedBy } from "../infer/grouped-by.js";
import { Sampler } from "../infer/sampler.js";
import { sectionTraces } from "../infer/section-traces.js";
import { storedFiles } from "../infer/stored-files.js";
import { surveyLog } from "../infer/survey-log.js";
import { outlineOf, type PieceOutline } from "../state/outline.js";
import { Scope } from "../state/scope.js";
import { lastGenerated, outdatedAccessors } from "./accessors.js";
import type { DriftFinding, DriftReport } from "./drift-types.js";
import { EventVersions } from "./event-versions.js";
import { factDrift } from "./fact-drift.js";
import { type Commits, historyMisfits, noteCommit } from "./history-misfits.js";
import type { Scan } from "./scan.js";
import { schemaChecker } from "./schema-checker.js";
import { sectionDrift } from "./section-drift.js";
import { specChanges } from "./spec-changes.js";
import { storedMisfits } from "./stored-misfits.js";
import { undeclaredAccess, undeclaredAgents, undeclaredEvents } from "./undeclared-access.js";
import { undeclaredState } from "./undeclared-state.js";

const LOG_BUDGET_BYTES = 16_000_000;

/** What `findDrift` does, in the caller's own thread. */
export async function scanDrift(loaded: LoadedSpec): Promise<DriftReport> {
  if (hasErrors(loaded.findings))
    return { findings: [], notes: ["The spec has errors, so it was not compared with the disk."] };
  const { spec, root } = loaded;
  const fleet = fleetOfSpec(loaded);
  const before = lastGenerated(loaded);
  const check = schemaChecker(spec.$defs);

  const versions = new EventVersions(spec, check);
  const commits: Commits = new Map();
  const facts = await surveyLog({
    root,
    logs: segmentsOf(fleet.logFile, root),
    mapping: spec.events.map,
    budgetBytes: LOG_BUDGET_BYTES,
    sample: "newest",
    onEvent: (event) => {
      versions.see(event);
      if (before) noteCommit(commits, event);
    },
  });
  const declared = outlineOf(fleet);
  const manifest = buildManifest(spec);
  const implied = manifest.pieces.filter(({ name }) => isImplied(name));
  const outline = {
    ...declared,
    pieces: [...declared.pieces.filter(({ name }) => !isImplied(name)), ...implied.map(outlineOfManifest)],
  };
  // A piece that has moved is looked for in its old place too.
  const pieces = [...outline.pieces, ...(before?.pieces ?? []).map(outlineOfManifest)];
  const { files, uses, notes: listing } = storedFiles({ ...outline, pieces }, [], facts);

  const scope = new Scope(outline);
  const piecesOf = memoized((file) => scope.piecesOf(file).map(({ piece }) => piece));
  const held = groupedBy(
    files.flatMap((file) => piecesOf(file).map((piece) => ({ file, piece }))),
    ({ piece }) => piece,
  );
  const scan: Scan = {
    loaded,
    manifest,
    before,
    facts,
    uses,
    files,
    piecesOf,
    filesOf: (piece) => held.get(piece)?.map(({ file }) => file) ?? [],
    traces: sectionTraces(
      files.filter((file) => piecesOf(file).length === 0),
      uses,
      before?.pieces,
    ),
    sampler: new Sampler(root),
    check,
    checkBefore: schemaChecker(before?.$defs ?? {}),
    notes: [...facts.notes, ...listing],
  };

  const problems = [
    ...storedMisfits(scan),
    ...historyMisfits(scan, commits),
    ...specChanges(scan, commits),
    ...sectionDrift(scan),
    ...factDrift(scan),
    ...versions.problems(scan),
    ...[undeclaredAgents, undeclaredAccess, undeclaredState, undeclaredEvents].flatMap((find) => [...find(scan)]),
    ...(await outdatedAccessors(loaded, scan.notes)),
  ];
  const findings: DriftFinding[] = problems.map(loaded.locate);
  return { findings: findings.sort((a, b) => a.line - b.line), notes: [...new Set(scan.notes)] };
}

function outlineOfManifest({ name, file, key, format, concurrency, writers }: PieceManifest): PieceOutline {
  return { name, template: file, key, format, concurrency, writers, line: 1, column: 1, escapes: false };
}
