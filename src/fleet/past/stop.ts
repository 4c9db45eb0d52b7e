import { Refusal } from "../../base/refusal.js";
import type { History } from "../../history/replay/history.js";
import type { HistoryEvent } from "../../history/replay/logged-event.js";
import { parseRecord } from "../../log/dialect/log-event.js";
import type { RowRef } from "../../log/log-types.js";
import { timeText } from "../rows/wording.js";
import { momentOf, type RunMoment } from "./moment.js";
import type { Point } from "./point.js";
import type { Past } from "./target.js";

/** Where to travel to. A step is a change of state, or the start or end of an agent; they count from 0. */
export type Destination = Point | { kind: "step"; step: number } | ({ kind: "row" } & RowRef);

/** Where a journey has come to. */
export interface Stop {
  point: Point;
  time: number | undefined;
  when: string;
  run: string | undefined;
  /** The last step by then; -1 before the first. */
  step: number;
  steps: number;
  /** What happened in that step. */
  summary: string;
}

export function stopAt(past: Past, destination: Destination): { stop: Stop; moment: RunMoment } {
  const steps = past.history.index.track("step");
  if (steps.length === 0) {
    throw new Refusal(
      `${past.outline.logFile} holds no revisions to travel through. Generated accessors log one with each write.`,
    );
  }
  const point = pointOf(past.history, destination);
  const moment = momentOf(past, point);
  const step = steps.positionAt(moment);
  const entry = steps.at(step);
  const { time, run } = moment;
  const when = time === undefined ? "an unknown time" : timeText(time);
  const last = entry ? summaryOf(past.history.eventOf(entry)) : "Before the first change";
  const summary = !entry || entry.place === moment.place ? last : `After ${last}`;
  return { moment, stop: { point, time, when, run, step, steps: steps.length, summary } };
}

function pointOf(history: History, destination: Destination): Point {
  const steps = history.index.track("step");
  if (destination.kind === "step") {
    const entry = steps.at(Math.max(0, Math.min(destination.step, steps.length - 1)))!;
    return { kind: "event", id: history.eventOf(entry).id };
  }
  if (destination.kind !== "row") return destination;
  const place = history.segments.placeOf(destination);
  const [row] = place === undefined ? [] : history.segments.rows(place);
  if (!row) throw new Refusal("That event is no longer in the fleet's log.");
  const id = row.place === place ? parseRecord(row.text).event_id : undefined;
  // A line that is torn, or that another program wrote, is known by the step before it.
  if (typeof id === "string") return { kind: "event", id };
  return pointOf(history, { kind: "step", step: steps.positionAt({ place: place!, time: undefined }) });
}

function summaryOf(event: HistoryEvent): string {
  const { agent } = event;
  if (event.kind === "append") return `${agent} appended to ${event.piece ?? event.file}`;
  if (event.kind !== "revision") return `${agent} ${event.kind}`;
  const what = event.piece ?? event.file;
  const deeds: Record<string, string> = {
    external: `an outside edit of ${event.file} was noticed`,
    reset: `${what} was reset for the new run`,
    delete: `${agent} deleted ${what}`,
    rollback: `${agent} rolled ${what} back to revision ${event.restored}`,
    mark: `${agent} marked ${what}`,
  };
  const deed = Object.hasOwn(deeds, event.op) ? deeds[event.op]! : `${agent} wrote ${what}`;
  return event.status === "partial" ? `${deed} as partial${event.note ? ` (${event.note})` : ""}` : deed;
}
