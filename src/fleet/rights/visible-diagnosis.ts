import type { CheckFinding } from "../../history/checks/check-finding.js";
import type { Step } from "../../history/checks/step.js";
import type { Question, WhyGraph } from "../../history/why/why-graph.js";
import { Dialect } from "../../log/dialect/dialect.js";
import { type LogEvent, toEntry } from "../../log/dialect/log-event.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { type CheckOptions, checkOnce } from "../diagnosis/diagnosis.js";
import { explain } from "../diagnosis/explain.js";
import type { Subject } from "../diagnosis/subject.js";
import type { Rights } from "./rights.js";
import { visibleEvent } from "./visible-event.js";

const OWN_DIALECT = new Dialect();

/** The findings in the events and files that a reader may see. */
export async function visibleFindings(
  subject: Subject,
  rights: Rights,
  options: CheckOptions,
): Promise<CheckFinding[]> {
  const { findings } = await checkOnce(screened(subject, rights), options);
  return findings.flatMap((finding) => visibleFinding(finding, rights) ?? []);
}

/** The chain behind a value, through the pieces that a reader may see. */
export function visibleChain(subject: Subject, rights: Rights, question: Question): Promise<WhyGraph> {
  return explain(screened(subject, rights), question);
}

/** The rules never meet what is hidden, so no message that they make, now or in a later release, can quote it. */
function screened(subject: Subject, rights: Rights): Subject {
  return { ...subject, screen: (step) => admits(step, rights) };
}

function admits(step: Step, rights: Rights): boolean {
  const { source, use, type, log, offset, line, bytes } = step;
  if (!source) return true;
  if (use?.exact) return rights.seesPiece(use.piece, use.file);
  if (!rights.hidesAny || (source.isOwn && (type === "started" || type === "completed"))) return true;

  const text = JSON.stringify(source.record());
  const parsed = toEntry({ kind: "event", offset, line, length: bytes, text }, log, OWN_DIALECT) as LogEvent;
  // The log's own dialect may have found a failure where ours does not.
  const failure = parsed.failure || step.action === "fail" || step.action === "problem";
  const seen = visibleEvent({ ...parsed, failure }, rights);
  if (!seen) return false;
  const payload = isObject(seen.payload) ? seen.payload : {};
  if (step.action === "handoff" && seen.text !== text) step.task = undefined;
  if (payload.withheld !== true) return true;
  // Without its start or end, an agent would seem never to have finished.
  Object.assign(step, { about: undefined, task: undefined, use: undefined, source: undefined });
  return step.action === "start" || step.action === "end" || step.action === "fail";
}

/** What was found on disk did not pass the screen. */
function visibleFinding(finding: CheckFinding, rights: Rights): CheckFinding | undefined {
  const { piece, stateFile, rule } = finding;
  if (piece !== undefined && !rights.readable.has(piece)) return undefined;
  const exposure = stateFile === undefined ? "open" : rights.exposureOf(stateFile);
  if (exposure === "closed") return undefined;
  const isUnparsed = exposure === "shared" && piece === undefined && rule === "schema";
  return { ...finding, repeats: [], ...(isUnparsed && { message: `${stateFile} cannot be read as JSON.` }) };
}
