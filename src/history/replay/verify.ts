import { decodeText } from "../../base/decode-text.js";
import type { Finding } from "../../base/finding.js";
import { messageOf } from "../../base/refusal.js";
import { orNothing } from "../../base/or-nothing.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { sameJson } from "../../runtime/typescript/json-value.js";
import { countOf } from "../../base/quantities.js";
import { FileHistory } from "./file-history.js";
import type { History } from "./history.js";
import type { Revision } from "./logged-event.js";
import { damageText, replay, type Replayed } from "./rebuild.js";
import { lostRecordText, RecordHistory } from "./record-history.js";
import type { Content } from "./replayer.js";
import { revisionsText } from "./unknown-history.js";

/** What replaying one file showed. */
export interface Verdict {
  file: string;
  /**
   * `rebuilt`: history gives the file. `hashes`: it keeps only hashes, and the last is the file's. `differs`: it gives
   * something else. `unknown`: it cannot give the file. `unlogged`: the accessors have never written or read it.
   */
  result: "rebuilt" | "hashes" | "differs" | "unknown" | "unlogged";
  /** The revisions or appends that were replayed. */
  revisions: number;
  /** The first that is still logged. */
  firstRev: number | null;
  /** How many of them were rebuilt with a hash other than the logged one, which the file's layout may explain. */
  unconfirmed: number;
  faults: Fault[];
}

/** `place` is set if the fault is in the log, and not in the file. */
export type Fault = Pick<Finding, "severity" | "message"> & {
  rule: "history-gap" | "history-damaged" | "state-differs" | "history-unconfirmed" | "no-history";
  place?: number;
};

/** Replays all revisions of a file, and compares the last with what is on disk. */
export function verifyFile(history: History, file: string): Verdict {
  const verdict: Verdict = { file, result: "rebuilt", revisions: 0, firstRev: null, unconfirmed: 0, faults: [] };
  try {
    if (history.index.track("append", file).length > 0) verifyRecords(new RecordHistory(history, file), verdict);
    else verifyRevisions(new FileHistory(history, file), verdict);
  } catch (error) {
    conclude(verdict, "unknown", "history-damaged", messageOf(error));
  }
  return verdict;
}

function verifyRevisions(revisions: FileHistory, verdict: Verdict): void {
  let last: Replayed | undefined;
  let content: Content | undefined = { bytes: null, isExact: true };
  for (const step of replay(revisions)) {
    const place = revisions.track.at(step.position)!.place;
    const fault = faultOf(step, last, revisions.history.segments.isArchived(place));
    if (fault) verdict.faults.push({ ...fault, severity: "error", place });
    // What is missing before a snapshot has expired, even if a paused writer has logged some of it again.
    if (step.revision.isSnapshot) verdict.faults = verdict.faults.filter(({ rule }) => rule !== "history-gap");
    const wasExact = content?.isExact ?? true;
    content = step.replayer?.content();
    if (content && !content.isExact && wasExact) verdict.faults.push({ ...doubtAbout(step.revision, content), place });
    if (content && !content.isExact && !content.isWrong) verdict.unconfirmed++;
    verdict.revisions++;
    verdict.firstRev ??= step.revision.rev;
    last = step;
  }

  const { file, history } = revisions;
  const bytes = history.stored.content(file);
  const headRev = history.stored.head(file)?.rev ?? 0;
  const { rev, after } = last?.revision ?? { rev: 0, after: null };
  if (headRev > rev) {
    const message = `${file} is unknown after revision ${rev}: the log lacks ${revisionsText(rev + 1, headRev)}.`;
    conclude(verdict, "unknown", "history-gap", message);
  } else if (!last) {
    conclude(verdict, "unlogged", "no-history", `${file} has no logged revision, so history cannot rebuild it.`);
  } else if (contentHash(bytes) !== after) {
    const how = bytes ? "changed" : "deleted";
    const message = `${file} is not its last revision, ${rev}. It has been ${how} outside the accessors since.`;
    conclude(verdict, "differs", "state-differs", message);
  } else if (!content) {
    verdict.result = last.damage === "hashes-only" ? "hashes" : "unknown";
  } else if (!content.isExact && !sameValue(content.bytes!, bytes!)) {
    const message = `The patches up to revision ${rev} give another value than ${file} holds. The log has been edited.`;
    conclude(verdict, "differs", "state-differs", message);
  }
}

function doubtAbout(revision: Revision, { isWrong }: Content): Fault {
  const { file, rev } = revision;
  if (isWrong) {
    const message = `${file} is unknown from revision ${rev} on: ${damageText("patch-altered", revision)}.`;
    return { rule: "history-damaged", severity: "error", message };
  }
  const message = `The hash of revision ${rev} of ${file} cannot confirm its patch: the file was laid out in a way that the accessors do not use, or the log was edited.`;
  return { rule: "history-unconfirmed", severity: "warning", message };
}

function faultOf(
  { revision, follows, damage }: Replayed,
  previous: Replayed | undefined,
  isArchived: boolean,
): Pick<Fault, "rule" | "message"> | undefined {
  const { file, rev, patch } = revision;
  const previousRev = previous?.revision.rev ?? 0;
  // What a compaction keeps of expired segments is whole copies, in the first segment.
  const isSnapshot = !patch && (revision.isSnapshot || (isArchived && !previous));
  if (!follows && rev > previousRev + 1 && !isSnapshot) {
    const lacking = revisionsText(previousRev + 1, rev - 1);
    const until = damage && damage !== "hashes-only" ? "the next whole copy" : `revision ${rev}`;
    const message = `The log lacks ${lacking} of ${file}, which is unknown from there until ${until}.`;
    return { rule: "history-gap", message };
  }
  if (!follows && previous && rev <= previousRev + 1) {
    const message = `Revision ${rev} of ${file} was not made from revision ${previousRev}, which is logged before it.`;
    return { rule: "history-gap", message };
  }
  if (!damage || damage === "hashes-only") return undefined;
  const message = `${file} is unknown from revision ${rev} to the next whole copy: ${damageText(damage, revision)}.`;
  return { rule: "history-damaged", message };
}

function verifyRecords({ file, records, lost, track, history }: RecordHistory, verdict: Verdict): void {
  const firstLogged = records.findIndex(({ entry }) => entry);
  verdict.revisions = track.length;
  verdict.firstRev = firstLogged < 0 ? null : firstLogged + 1;
  if (lost[0]) return conclude(verdict, "differs", "state-differs", lostRecordText(file, lost[0]));
  // The appends of the first records may have expired.
  const unlogged = records.slice(history.segments.isArchived(0) ? firstLogged : 0).filter(({ entry }) => !entry);
  if (!unlogged[0]) return;
  const message =
    `The log has no append for ${countOf(unlogged.length, "record")} of ${file}, first on line ${unlogged[0].line}. ` +
    "Its writer was killed before it logged it, or did not use the accessors.";
  verdict.faults.push({ rule: "no-history", severity: "warning", message });
}

function conclude(verdict: Verdict, result: Verdict["result"], rule: Fault["rule"], message: string): void {
  verdict.result = result;
  verdict.faults.push({ rule, severity: rule === "no-history" ? "warning" : "error", message });
}

export function sameValue(a: Buffer, b: Buffer): boolean {
  return a.equals(b) || (orNothing(() => sameJson(JSON.parse(decodeText(a)), JSON.parse(decodeText(b)))) ?? false);
}
