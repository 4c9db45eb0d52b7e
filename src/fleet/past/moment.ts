// Where in a fleet's log a point lies.
import { Refusal } from "../../base/refusal.js";
import { type Entry, shortHash } from "../../history/replay/index/entry.js";
import type { Moment } from "../../history/replay/index/track.js";
import type { LifecycleEvent } from "../../history/replay/logged-event.js";
import { FileHistory } from "../../history/replay/file-history.js";
import { UnknownHistory } from "../../history/replay/unknown-history.js";
import { parseRecord } from "../../log/dialect/log-event.js";
import { parseTime } from "../../log/dialect/parse-time.js";
import type { Point } from "./point.js";
import { type Past, targetOf } from "./target.js";

/** A moment, and the run that was under way. */
export type RunMoment = Moment & { run?: string };

/** `run` tells whose start `before:AGENT` means, and whose file `PIECE@REV` does. */
export function momentOf(past: Past, point: Point, run?: string): RunMoment {
  const { index } = past.history;
  const steps = index.track("step");
  switch (point.kind) {
    case "now":
      return { ...momentAt(past, steps.at(steps.length - 1)), place: Infinity, time: Date.now() };
    case "time":
      return { time: point.time, run: momentAt(past, steps.at(steps.positionAt(point))).run };
    case "event":
      return eventMoment(past, point.id);
    case "revision":
      return revisionMoment(past, point, run);
    case "run": {
      const number = index.numberOf(point.run);
      const last = steps.at(steps.findBack((entry) => entry.run === number));
      if (!last)
        throw new UnknownHistory(`The log has no run ${point.run}.${past.history.expiryHint()} ${runsHint(past)}`);
      return momentAt(past, last);
    }
    case "before": {
      const start = momentAt(past, startOf(past, point.agent, run));
      return { ...start, place: start.place - 1 };
    }
  }
}

function momentAt({ history }: Past, entry: Entry | undefined): RunMoment & { place: number } {
  if (!entry) return { place: -1, time: undefined };
  const time = Number.isFinite(entry.time) ? entry.time : undefined;
  return { place: entry.place, time, run: history.index.nameOf(entry.run) };
}

/** The runs, with when each was first logged, the latest first. */
export function runsOf({ history: { index } }: Past): { run: string; time: number }[] {
  const steps = index.track("step");
  const firsts = new Map<number, number>();
  for (let position = 0; position < steps.length; position++) {
    const { run, time } = steps.at(position)!;
    if (!firsts.has(run)) firsts.set(run, time);
  }
  return [...firsts].reverse().flatMap(([number, time]) => {
    const run = index.nameOf(number);
    return run === undefined ? [] : { run, time };
  });
}

/** The `started` events, the latest first. */
export function* startsOf({ history }: Past): Generator<{ entry: Entry; event: LifecycleEvent }> {
  const track = history.index.track("lifecycle");
  for (let position = track.length - 1; position >= 0; position--) {
    const entry = track.at(position)!;
    const event = history.eventOf(entry);
    if (event.kind === "started") yield { entry, event };
  }
}

/** The start of an invocation, or the last start of an agent. */
function startOf(past: Past, who: string, run: string | undefined): Entry {
  const agents = new Set<string>();
  for (const { entry, event } of startsOf(past)) {
    if (event.invocation === who) return entry;
    if (run !== undefined && event.run !== run) continue;
    if (event.agent === who) return entry;
    agents.add(event.agent);
  }
  const others = agents.size > 0 ? ` These started: ${[...agents].sort().join(", ")}.` : "";
  throw new UnknownHistory(
    `The log shows no start of ${who}${run === undefined ? "" : ` in run ${run}`}.${past.history.expiryHint()}${others}`,
  );
}

function revisionMoment(
  past: Past,
  { rev, of, name }: Point & { kind: "revision" },
  run: string | undefined,
): RunMoment {
  if (of === undefined)
    throw new Refusal(`Each file counts its own revisions. Say whose you mean, as in PIECE@${rev}.`);
  // `--name` may be meant for the piece that is asked about.
  const isCollection = past.outline.pieces.some((piece) => piece.name === of && piece.template.includes("{name}"));
  const { file, format } = targetOf(past, { target: of, run, name: isCollection ? name : undefined });
  if (format === "records") throw new Refusal(`${of} is append-only. Name the event of its append, or a time.`);
  const revisions = new FileHistory(past.history, file);
  if (rev > 0) return momentAt(past, revisions.track.at(revisions.positionOf(rev)));
  const first = momentAt(past, revisions.track.at(revisions.positionOf(1)));
  return { ...first, place: first.place - 1 };
}

function eventMoment(past: Past, id: string): RunMoment {
  const steps = past.history.index.track("step");
  const wanted = shortHash(id);
  const step = steps.at(steps.findBack((entry) => entry.id === wanted));
  if (step) return momentAt(past, step);
  // Reads and the fleet's own events are not indexed.
  for (const { place, text } of past.history.segments.rows(0)) {
    const record = text.includes(id) ? parseRecord(text) : undefined;
    if (record?.event_id !== id) continue;
    const run = typeof record.run_id === "string" ? record.run_id : undefined;
    return { place, time: parseTime(record.timestamp)?.ms, run };
  }
  throw new UnknownHistory(`The log has no event with the id ${id}.${past.history.expiryHint()}`);
}

function runsHint(past: Past): string {
  const runs = runsOf(past).map(({ run }) => run);
  return runs.length === 0 ? "It has none." : `The latest are: ${runs.slice(0, 5).join(", ")}.`;
}
