import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Finding, hasErrors } from "../../base/finding.js";
import { countOf } from "../../base/quantities.js";
import { FileHistory } from "../../history/replay/file-history.js";
import { shortHash } from "../../history/replay/index/entry.js";
import { type Verdict, verifyFile } from "../../history/replay/verify.js";
import { orNothing } from "../../base/or-nothing.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { Subject } from "../diagnosis/subject.js";
import { withPast } from "./open-past.js";
import { allFiles, loggedFiles, type Past, targetsIn } from "./target.js";

/** Long enough for a commit that has replaced its file to be logged. */
const COMMIT_MS = 250;
const FAULTS_OF_A_FILE = 10;

export interface Verification {
  ok: boolean;
  files: Omit<Verdict, "faults">[];
  findings: Finding[];
}

/** Rebuilds every file from the log, which it reads anew, and compares it with the disk. Agents may be at work. */
export async function verifyFleet(subject: Subject): Promise<Verification> {
  return withPast(subject, verifyAll, true);
}

async function verifyAll(past: Past): Promise<Verification> {
  const logged = new Set(loggedFiles(past));
  const files = allFiles(past).filter(
    (file) => logged.has(file) || !past.outline.spec || targetsIn(past, file).length > 0,
  );
  const verdicts = await excuseWriters(
    past,
    files.map((file) => verifyFile(past.history, file)),
  );
  const shown = verdicts.flatMap(({ file, faults }) =>
    faults.slice(0, FAULTS_OF_A_FILE).map((fault) => ({ ...fault, file })),
  );
  const lines = past.history.segments.linesAt(shown.flatMap(({ place }) => place ?? []));
  const findings = shown.map(({ place, file, ...fault }): Finding => ({
    ...fault,
    ...(place === undefined ? { file: join(past.outline.root, file), line: 1 } : lines.get(place)!),
  }));
  const isFaulty = verdicts.some(({ faults }) => hasErrors(faults));
  const isEmpty = !isFaulty && verdicts.every(({ revisions }) => revisions === 0);
  if (isEmpty) findings.unshift(nothingVerified(past.outline.logFile));
  return { ok: !isFaulty && !isEmpty, files: verdicts.map(({ faults: _faults, ...verdict }) => verdict), findings };
}

/** A script that passes on this would go on passing with the wrong root, or a log that the accessors did not write. */
function nothingVerified(logFile: string): Finding {
  const message = "The log holds no revision, so nothing was verified. Generated accessors log one with each write.";
  return { rule: "nothing-verified", severity: "error", message, file: logFile, line: 1 };
}

/** A file may be ahead of the log that was read. If the log has since come to name what it holds, nothing is wrong. */
async function excuseWriters(past: Past, verdicts: Verdict[]): Promise<Verdict[]> {
  const { stored } = past.history;
  const atEnd = verdicts.filter(({ faults }) =>
    faults.some(({ place, rule }) => place === undefined && rule !== "history-damaged"),
  );
  if (atEnd.length === 0) return verdicts;
  const held = atEnd.map(({ file }) => shortHash(contentHash(orNothing(() => stored.content(file)) ?? null)));
  await sleep(COMMIT_MS);
  await withPast(past, ({ history }) => {
    atEnd.forEach((verdict, index) => {
      const before = new FileHistory(past.history, verdict.file).track;
      const since = new FileHistory(history, verdict.file).track;
      const found = since.at(since.findBack(({ content }) => content === held[index]));
      const isCommitted = found !== undefined && found.rank > (before.at(before.length - 1)?.rank ?? 0);
      const isAppended =
        history.index.track("append", verdict.file).length > past.history.index.track("append", verdict.file).length;
      if (isCommitted)
        Object.assign(verdict, {
          result: "rebuilt",
          faults: verdict.faults.filter(({ place }) => place !== undefined),
        });
      if (isAppended) verdict.faults = verdict.faults.filter(({ rule }) => rule !== "no-history");
    });
  });
  return verdicts;
}

/** What was proved, and how far. */
export function verificationText({ files }: Verification): string[] {
  if (files.length === 0) return ["There is no state to verify yet."];
  const total = (field: "revisions" | "unconfirmed"): number => files.reduce((sum, file) => sum + file[field], 0);
  const withResult = (wanted: Verdict["result"]): number => files.filter(({ result }) => result === wanted).length;
  const late = files.filter(({ firstRev }) => firstRev !== null && firstRev > 1);
  const lines = [
    `History rebuilds ${withResult("rebuilt")} of ${countOf(files.length, "file")}, from ${countOf(total("revisions"), "revision")}.`,
    withResult("hashes") > 0 && `It keeps only hashes of ${countOf(withResult("hashes"), "file")}, and they match.`,
    late[0] &&
      `It begins after the first revision of ${countOf(late.length, "file")}, such as ${late[0].file} at ${late[0].firstRev}.`,
    total("unconfirmed") > 0 && `The hashes of ${countOf(total("unconfirmed"), "revision")} cannot confirm them.`,
  ];
  return lines.filter((line) => typeof line === "string");
}
