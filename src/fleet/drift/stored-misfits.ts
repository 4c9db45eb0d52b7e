import { join } from "node:path";
import { getOwn, isObject } from "../../runtime/typescript/json-value.js";
import { countOf } from "../../base/quantities.js";
import { offsetOfPath } from "../../runtime/typescript/json-scanner.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import { problemText } from "../../runtime/typescript/problem.js";
import { placeOf } from "../../runtime/typescript/text-encoding.js";
import type { Piece } from "../../spec/definition.js";
import { error, quote, warning } from "../../spec/problem.js";
import { groupedBy } from "../infer/grouped-by.js";
import type { Content } from "../infer/stored-content.js";
import type { DriftProblem } from "./drift-types.js";
import { misfitRemedy, Misfits, misfitText } from "./misfits.js";
import { formerPiece, kindOfPiece, type Scan } from "./scan.js";

/** Stored values that the spec's schemas would refuse, and files that could not be read at all. */
export function* storedMisfits(scan: Scan): Iterable<DriftProblem> {
  const sharers = groupedBy(Object.entries(scan.loaded.spec.state), ([, { file }]) => normalizeTemplate(file));
  for (const pieces of sharers.values()) yield* inFilesOf(pieces, scan);
}

/** Pieces that share their files, which are read once for all of them. */
function* inFilesOf(pieces: [string, Piece][], scan: Scan): Iterable<DriftProblem> {
  const { spec, root } = scan.loaded;
  const [first] = pieces;
  if (!first || first[1].format === "binary") return;
  const [firstName, { file: template, key }] = first;
  const kind = kindOfPiece(first[1]);
  const tallies = pieces.map(([name, piece]) => ({
    name,
    piece,
    misfits: new Misfits(spec, ["state", name, "schema"]),
  }));
  const faults: { file: string; line: number; reason: string }[] = [];

  for (const [file, content] of scan.sampler.read(scan.filesOf(firstName), kind, scan.notes)) {
    // The start of one value says nothing about the whole, but the first of many records do.
    if (content.sampled && kind !== "lines") continue;
    const lacksKeys = key !== undefined && !isObject(content.values[0]?.value);
    const fault =
      content.fault ??
      (lacksKeys ? { line: 1, reason: "It must hold an object, since pieces are its keys" } : undefined);
    if (fault) faults.push({ file, ...fault });
    else for (const tally of tallies) count(tally, join(root, file), content, scan);
  }

  // Only `inRun` reads the files of earlier runs.
  const report = template.includes("{run}") ? warning : error;
  const [fault] = faults;
  if (fault) {
    const others = faults.length > 1 ? ` The same goes for ${countOf(faults.length - 1, "more file")}.` : "";
    const message = `Readers of ${quote(firstName)} would get CorruptStateError. ${fault.file}:${fault.line}: ${fault.reason}.${others}`;
    yield {
      ...report("stored-unreadable", ["state", firstName, "file"], message),
      evidence: { file: join(root, fault.file), line: fault.line },
    };
  }
  for (const { name, piece, misfits } of tallies) {
    for (const misfit of misfits.all()) {
      const { path, fix } = misfitRemedy(spec, misfit, piece.history === "full");
      const message = `${misfitText(misfit, "stored", kind === "lines" ? "record" : "value")}. Readers of ${quote(name)} would get CorruptStateError: mend what is stored, or the schema.`;
      yield { ...report("stored-misfit", path, message, fix), evidence: misfit.evidence };
    }
  }
}

function count(
  { name, piece, misfits }: { name: string; piece: Piece; misfits: Misfits },
  file: string,
  { values, text }: Content,
  { before, check, checkBefore }: Scan,
): void {
  const former = formerPiece(before, name, piece);
  const prefix = piece.key === undefined ? [] : [piece.key];
  for (const { value: whole, line } of values) {
    const value = piece.key !== undefined && isObject(whole) ? getOwn(whole, piece.key) : whole;
    const problems = value === undefined ? [] : check(value, piece.schema);
    const known = new Set(problems.length > 0 && former ? checkBefore(value, former.schema).map(problemText) : []);
    for (const problem of problems) {
      misfits.add(value, problem, former !== undefined && !known.has(problemText(problem)), () => ({
        file,
        line: text === undefined ? line : placeOf(text, offsetOfPath(text, [...prefix, ...problem.path])).line,
      }));
    }
  }
}
