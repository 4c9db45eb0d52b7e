import { formatDuration } from "../../../base/quantities.js";
import { visibleText } from "../../../base/visible-text.js";
import type { RowRef } from "../../../log/log-types.js";
import type {
  Outcome,
  Timeline,
  TimelineBar,
  TimelineHandoff,
  TimelineLane,
  TimelineMark,
  TimelinePhase,
} from "../../../log/timeline-types.js";
import type { Running } from "../protocol.js";
import type { Span } from "./time-scale.js";

const TRACK_HEIGHT = 22;
const LANE_PADDING = 5;

/** The log cannot tell `running` from `unfinished`, but a heartbeat can. */
export type Standing = Outcome | "running";

export const STANDING_WORDS: Record<Standing, string> = {
  running: "running",
  completed: "completed",
  failed: "failed",
  unfinished: "not finished",
  unknown: "outcome not logged",
};

export const OUTCOME_WORDS: Record<TimelineHandoff["outcome"], string> = {
  waiting: "not yet taken",
  taken: "taken",
  completed: "completed",
  released: "put back",
  abandoned: "abandoned",
};

/** Something in a lane that leads to an event. A mark is a shape that takes no time. */
export interface Shape extends Span {
  id: string;
  lane: number;
  y: number;
  description: string;
  row: RowRef;
  /** How a bar ended. */
  standing?: Standing;
  mark?: TimelineMark;
  phase?: TimelinePhase;
  /** It stands where it was received, or else where it was sent. */
  handoff?: TimelineHandoff;
}

export interface Place {
  x: number;
  y: number;
}

export interface Layout {
  /** Where each lane begins, and then where the last one ends. */
  laneTops: number[];
  /** By lane, in the order of time. */
  lanes: Shape[][];
  /** They have a strip of their own above the lanes, and -1 for a lane. */
  phases: Shape[];
}

export function isOpenEnded(standing: Standing | undefined): boolean {
  return standing === "running" || standing === "unfinished";
}

export function agentName({ agent }: TimelineLane): string {
  return agent === null ? "(no agent)" : visibleText(agent);
}

export function trackCentre(laneTop: number, track: number): number {
  return laneTop + LANE_PADDING + (track + 0.5) * TRACK_HEIGHT;
}

export function layOut({ lanes, axis, phases, handoffs, truncated }: Timeline, running: Running[]): Layout {
  const standingOf = ({ outcome, invocation }: TimelineBar): Standing =>
    outcome === "unfinished" && running.some((live) => live.invocation === invocation) ? "running" : outcome;
  const laneTops = [0];
  const shapes = lanes.map((lane, index): Shape[] => {
    const top = laneTops[index]!;
    laneTops.push(top + Math.max(1, lane.tracks) * TRACK_HEIGHT + 2 * LANE_PADDING);
    const bars = lane.bars.map((bar, nth) => ({
      id: `bar-${index}-${nth}`,
      lane: index,
      y: trackCentre(top, bar.track),
      start: bar.start,
      end: bar.end,
      description: describeBar(lane, bar, standingOf(bar), axis),
      // Why it failed is what a person clicks on a failed bar to learn.
      row: bar.outcome === "failed" ? (bar.endRow ?? bar.startRow) : bar.startRow,
      standing: standingOf(bar),
    }));
    const marks = lane.marks.map((mark, nth) => ({
      id: `mark-${index}-${nth}`,
      lane: index,
      y: trackCentre(top, mark.track),
      start: mark.time,
      end: mark.time,
      description: describeMark(lane, mark),
      row: mark.row,
      mark,
    }));
    return [...bars, ...marks];
  });
  for (const [nth, handoff] of handoffs.entries()) {
    const { lane, track, time, row } = (handoff.receipt ?? handoff.send)!;
    const id = `handoff-${nth}`;
    const y = trackCentre(laneTops[lane]!, track);
    const description = describeHandoff(handoff, truncated);
    shapes[lane]!.push({ id, lane, y, start: time, end: time, description, row, handoff });
  }
  return {
    laneTops,
    lanes: shapes.map((lane) => lane.sort((a, b) => a.start - b.start)),
    phases: phases.map((phase, nth) => {
      const { start, end, row } = phase;
      return { id: `phase-${nth}`, lane: -1, y: 0, start, end, description: describePhase(phase, axis), row, phase };
    }),
  };
}

/** Keeps one of the items that would be drawn on the same spot, which bounds the drawing by the pixels. */
export function onePerSpot<Item>(items: Item[], spotOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [spotOf(item), item])).values()];
}

/** The shape of a lane that begins nearest to a time. */
export function nearestShape(lane: Shape[], time: number): Shape | undefined {
  const distance = (shape: Shape): number => Math.abs(shape.start - time);
  return lane.reduce<Shape | undefined>(
    (best, shape) => (best && distance(best) <= distance(shape) ? best : shape),
    undefined,
  );
}

function describeBar(
  lane: TimelineLane,
  { label, start, end }: TimelineBar,
  standing: Standing,
  axis: Timeline["axis"],
): string {
  const name = label && label !== lane.agent ? `${agentName(lane)}, ${visibleText(label)}` : agentName(lane);
  return `${name}: ${STANDING_WORDS[standing]}${axis === "time" ? `, ${formatDuration(end - start)}` : ""}`;
}

function describeMark(lane: TimelineLane, { kind, label, status }: TimelineMark): string {
  const verb = { read: "read", write: "wrote", failure: "failed:" }[kind];
  return visibleText(`${agentName(lane)} ${verb} ${label}${status ? ` (${status})` : ""}`);
}

function describePhase({ name, start, end, agent, note }: TimelinePhase, axis: Timeline["axis"]): string {
  const parts = [`Phase ${name}`, axis === "time" && formatDuration(end - start), agent && `begun by ${agent}`];
  return visibleText(parts.filter(Boolean).join(", ") + (note ? `: ${note}` : ""));
}

function describeHandoff({ from, to, task, delivery, outcome, send }: TimelineHandoff, truncated: boolean): string {
  const parts = [
    !send && "its sending is not in this run",
    delivery > 1 && `delivered again (${delivery})`,
    outcome === "waiting" && truncated ? "not taken in the part that is drawn" : OUTCOME_WORDS[outcome],
  ];
  return visibleText(`Handoff from ${from} to ${to}${task ? ` (${task})` : ""}: ${parts.filter(Boolean).join(", ")}`);
}
