import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import type { LogEvent } from "../dialect/log-event.js";
import { MAX_TIMELINE_EVENTS, MAX_TIMELINE_SHAPES } from "../limits.js";
import type { RowRef } from "../log-types.js";
import type { Timeline, TimelineBar, TimelineLane, TimelineMark, TimelinePoint } from "../timeline-types.js";
import { type Access, accessOf, subjectOf } from "../meaning.js";
import { valueAt } from "../records/parse-json.js";
import { arrowsBetween, type PlacedAccess } from "./arrows.js";
import { HandoffDeliveries } from "./handoffs.js";
import { PhaseBands } from "./phases.js";

interface Lane extends TimelineLane {
  index: number;
  /** Bars that have started and not ended, by what they are about. The latest is last. */
  open: Map<string, TimelineBar[]>;
  latest: TimelineBar | undefined;
  /** From the lane's first event to its last, for an agent that never says when it starts or ends. */
  whole: TimelineBar;
}

const TASK_KEYS = ["task_id", "taskId", "task", "span_id", "spanId"];

/** Takes a run's events in the order of the log. */
export class TimelineBuilder {
  truncated = false;
  private readonly lanes = new Map<string | undefined, Lane>();
  private readonly accesses: PlacedAccess[] = [];
  private readonly phases = new PhaseBands();
  private readonly handoffs = new HandoffDeliveries();
  /** These take their bar's track, which is known only at the end. */
  private readonly barOfMark = new Map<TimelineMark | TimelinePoint, TimelineBar>();
  private readonly seenIds = new Set<string>();
  private events = 0;
  private shapes = 0;
  private clock: number;

  /** `firstTime` is that of the first event that has one. Without it, events are spaced evenly. */
  constructor(
    private readonly run: string | null,
    private readonly firstTime: number | undefined,
  ) {
    this.clock = firstTime ?? 0;
  }

  add(event: LogEvent): void {
    this.truncated = this.events >= MAX_TIMELINE_EVENTS || this.shapes >= MAX_TIMELINE_SHAPES;
    if (this.truncated || this.isRepeat(event)) return;
    this.events++;
    const time = (this.clock = this.firstTime === undefined ? this.events : (event.time ?? this.clock));
    const lane = this.laneOf(event, time);
    lane.whole.start = Math.min(lane.whole.start, time);
    lane.whole.end = Math.max(lane.whole.end, time);

    const bar = this.barOf(lane, event, time);
    if (bar) bar.end = Math.max(bar.end, time);
    const access = accessOf(event);
    // Marks for the lines of an inbox would only cover the ends of its handoffs.
    if (access && access.piece !== HANDOFFS_PIECE) this.addAccess(lane, bar, event, time, access);
    if (event.invocation) this.addCoordination(lane, bar, event, time);
    if (event.failure && !(event.lifecycle === "fail" && bar)) {
      this.addMark(lane, bar, {
        kind: "failure",
        time,
        track: 0,
        label: event.type ?? "failure",
        status: null,
        row: refOf(event),
      });
    }
  }

  finish(): Timeline {
    const lanes = [...this.lanes.values()];
    for (const lane of lanes) {
      if (lane.bars.length === 0) lane.bars.push(lane.whole);
      lane.tracks = assignTracks(lane.bars);
    }
    for (const [mark, bar] of this.barOfMark) mark.track = bar.track;
    const bars = lanes.flatMap((lane) => [lane.whole, ...lane.bars]);
    const start = bars.reduce((least, bar) => Math.min(least, bar.start), this.clock);
    const end = bars.reduce((most, bar) => Math.max(most, bar.end), this.clock);
    return {
      run: this.run,
      start,
      end,
      axis: this.firstTime === undefined ? "order" : "time",
      lanes: lanes.map(({ agent, tracks, bars, marks }) => ({ agent, tracks, bars, marks })),
      arrows: arrowsBetween(this.accesses),
      phases: this.phases.between(start, end),
      handoffs: this.handoffs.all(),
      truncated: this.truncated,
    };
  }

  /** A writer that was not sure of its append writes the same event again. */
  private isRepeat({ record, invocation }: LogEvent): boolean {
    if (invocation === undefined || typeof record.event_id !== "string") return false;
    const id = `${invocation} ${record.event_id}`;
    return this.seenIds.size === this.seenIds.add(id).size;
  }

  private laneOf(event: LogEvent, time: number): Lane {
    let lane = this.lanes.get(event.agent);
    if (!lane) {
      const whole = newBar(event, time, event.agent ?? "");
      lane = {
        agent: event.agent ?? null,
        tracks: 1,
        bars: [],
        marks: [],
        index: this.lanes.size,
        open: new Map(),
        latest: undefined,
        whole,
      };
      this.lanes.set(event.agent, lane);
      this.shapes++;
    }
    return lane;
  }

  /** The bar that an event starts, ends or lies in. */
  private barOf(lane: Lane, event: LogEvent, time: number): TimelineBar | undefined {
    const duration = event.lifecycle === "start" ? undefined : spanDuration(event);
    if (duration !== undefined) {
      const outcome = event.failure ? "failed" : "completed";
      return this.addBar(lane, {
        ...newBar(event, time, event.type ?? ""),
        end: time + duration,
        outcome,
        endRow: refOf(event),
      });
    }
    if (!event.lifecycle) return event.invocation ? lane.open.get(event.invocation)?.at(-1) : lane.latest;

    const subject = subjectOf(event.type);
    const task = event.invocation ? undefined : taskOf(event);
    const topic = event.invocation ?? `${subject}\n${task ?? ""}`;
    const label = [subject, task].filter(Boolean).join(" ") || (event.agent ?? "");
    if (event.lifecycle === "start") {
      lane.latest = this.addBar(lane, { ...newBar(event, time, label), outcome: "unfinished" });
      lane.open.set(topic, [...(lane.open.get(topic) ?? []), lane.latest]);
      return lane.latest;
    }

    const bar = takeOpenBar(lane, topic, event.invocation ? undefined : { subject, task });
    if (!bar) return undefined;
    if (lane.latest === bar) lane.latest = [...lane.open.values()].at(-1)?.at(-1);
    return Object.assign(bar, { outcome: event.lifecycle === "fail" ? "failed" : "completed", endRow: refOf(event) });
  }

  private addBar(lane: Lane, bar: TimelineBar): TimelineBar {
    lane.bars.push(bar);
    this.shapes++;
    return bar;
  }

  private addAccess(lane: Lane, bar: TimelineBar | undefined, event: LogEvent, time: number, access: Access): void {
    const mark = {
      kind: access.kind,
      time,
      track: 0,
      label: access.file,
      status: access.status ?? null,
      row: refOf(event),
    };
    this.addMark(lane, bar, mark);
    this.accesses.push({ access, mark, lane: lane.index, actor: bar ?? lane });
  }

  private addCoordination(lane: Lane, bar: TimelineBar | undefined, event: LogEvent, time: number): void {
    const point = { lane: lane.index, track: 0, time, row: refOf(event) };
    if (!this.phases.add(event, point) && !this.handoffs.add(event, point)) return;
    if (bar) this.barOfMark.set(point, bar);
    this.shapes++;
  }

  private addMark(lane: Lane, bar: TimelineBar | undefined, mark: TimelineMark): void {
    lane.marks.push(mark);
    if (bar) this.barOfMark.set(mark, bar);
    this.shapes++;
  }
}

function newBar(event: LogEvent, time: number, label: string): TimelineBar {
  const invocation = event.invocation ?? null;
  return {
    label,
    invocation,
    start: time,
    end: time,
    outcome: "unknown",
    track: 0,
    startRow: refOf(event),
    endRow: null,
  };
}

/** Hand-written logs often name the task or the subject at only one end of the work, so those are tried next. */
function takeOpenBar(lane: Lane, topic: string, loose?: { subject: string; task?: string }): TimelineBar | undefined {
  const fitsLoosely = (open: string): boolean => {
    const [subject, task] = open.split("\n");
    const agree = (a = "", b = ""): boolean => a === b || !a || !b;
    return loose !== undefined && task !== undefined && agree(subject, loose.subject) && agree(task, loose.task);
  };
  const found = lane.open.has(topic) ? topic : [...lane.open.keys()].findLast(fitsLoosely);
  if (found === undefined) return undefined;
  const bars = lane.open.get(found)!;
  if (bars.length === 1) lane.open.delete(found);
  return bars.pop();
}

function taskOf({ record, payload }: LogEvent): string | undefined {
  const values = TASK_KEYS.flatMap((key) => [valueAt(record, key), valueAt(payload, key)]);
  return values
    .find((value) => typeof value === "string" || typeof value === "number")
    ?.toString()
    .slice(0, 80);
}

/** A tracing span is one record, with its start and its length as `[s, ns]`. */
function spanDuration({ record: { duration } }: LogEvent): number | undefined {
  const [seconds, nanos] = Array.isArray(duration) ? (duration as unknown[]) : [];
  return typeof seconds === "number" && typeof nanos === "number" ? seconds * 1000 + nanos / 1e6 : undefined;
}

/** Puts each bar on the first track that is free, and gives the number of tracks. */
function assignTracks(bars: TimelineBar[]): number {
  const freeFrom: number[] = [];
  for (const bar of bars.sort((a, b) => a.start - b.start)) {
    const free = freeFrom.findIndex((time) => time <= bar.start);
    bar.track = free < 0 ? freeFrom.length : free;
    freeFrom[bar.track] = bar.end;
  }
  return freeFrom.length;
}

function refOf({ file, offset }: RowRef): RowRef {
  return { file, offset };
}
