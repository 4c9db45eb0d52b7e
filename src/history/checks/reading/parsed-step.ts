import type { LogEntry, LogEvent } from "../../../log/dialect/log-event.js";
import { memoized } from "../../../base/memoized.js";
import { hashText } from "../hash-text.js";
import { blankStep, PARTIAL_ENDING, type Source, type Step } from "../step.js";
import { type EventFields, fieldsOf, shortText } from "./event-fields.js";
import { hasOwnIds, parsedUse } from "./parsed-use.js";
import { readType, statusOf, type TypeReading } from "./type-reading.js";

/** Shorter ids are counters, which each agent or run may keep for itself. */
export const UNIQUE_ID_BYTES = 16;

/** The step of a row in any dialect. */
export function parsedStep(entry: LogEntry): Step {
  const step = blankStep(entry.file, entry.line, entry.offset, entry.length);
  if (entry.kind !== "event") {
    step.action = entry.kind;
    return step;
  }
  const type = readType(entry.type ?? "");
  const fields = fieldsOf(entry);
  step.time = entry.time;
  step.agent = entry.agent;
  step.run = entry.run;
  step.type = entry.type;
  step.id = stepIdOf(entry.record.event_id ?? entry.record.eventId);
  step.invocation = entry.invocation ?? shortText(fields.instance ?? entry.record.pid);
  step.task = shortText(fields.task);
  step.source = sourceOf(entry);
  step.action = actionOf(entry, type, fields);
  if (step.action === "handoff") {
    step.about = shortText(fields.receiver);
    step.agent = shortText(fields.sender) ?? entry.agent;
  } else {
    if (entry.failure) step.about = shortText(fields.error ?? entry.payload);
    step.use = parsedUse(entry, type, fields);
  }
  if (step.action === "end" && !step.use && statusOf(type, fields) === "partial") step.about = PARTIAL_ENDING;
  if (isOwnProcess(step, fields)) step.invocation ??= shortText(fields.process);
  return step;
}

export function stepIdOf(eventId: unknown): Step["id"] {
  const id = shortText(eventId);
  return id !== undefined && Buffer.byteLength(id) >= UNIQUE_ID_BYTES ? hashText(id) : id;
}

/** In the payload of a tool call, or beside another agent's name, a pid is that of a child. */
function isOwnProcess({ action, use, agent, type = "", source }: Step, fields: EventFields): boolean {
  if (source!.isOwn || /spawn|launch|child/i.test(type) || (typeof fields.agent === "string" && fields.agent !== agent))
    return false;
  return use !== undefined || (action !== undefined && action !== "problem");
}

const sharedPaths = memoized((json) => (JSON.parse(json) as (string | null)[]).map((path) => path ?? undefined));

export function sourceOf({ time, agent, run, type, sources, payload, record }: LogEvent): Source {
  // A time can stand before the record, in no field.
  const paths = [time, agent, run, type].map((value, role) =>
    value === undefined ? null : (sources[role]?.path ?? "time"),
  );
  const isOwn = hasOwnIds(record);
  return {
    paths: sharedPaths(JSON.stringify(paths)),
    isOwn,
    payload: () => payload,
    record: () => record,
    member: undefined,
    fits: false,
  };
}

function actionOf(event: LogEvent, type: TypeReading, fields: EventFields): Step["action"] {
  if (type.isHandoff && shortText(fields.receiver) !== undefined) return "handoff";
  if (type.takesLock) return "lock";
  if (type.freesLock) return "unlock";
  // An orchestrator that logs the start or end of another agent has not itself started or ended.
  const subject = event.lifecycle && /agent|worker|child|spawn|launch/i.test(event.type ?? "") && fields.agent;
  if (typeof subject === "string" && subject !== event.agent) return undefined;
  return event.lifecycle ?? (event.failure ? "problem" : undefined);
}
