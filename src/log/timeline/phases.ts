import { PHASE_CHANGED } from "../../runtime/typescript/phases-settings.js";
import type { LogEvent } from "../dialect/log-event.js";
import type { TimelinePhase, TimelinePoint } from "../timeline-types.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { shortLine } from "../view/summary.js";

/** The phases of one run, from its moves. */
export class PhaseBands {
  private readonly moves: { from: string; phase: Omit<TimelinePhase, "end"> }[] = [];

  /** Whether the event is a move. */
  add({ type, payload, agent }: LogEvent, { time, row }: TimelinePoint): boolean {
    if (type !== PHASE_CHANGED || !isObject(payload)) return false;
    const { from, to, note } = payload;
    if (typeof from !== "string" || typeof to !== "string") return false;
    const why = typeof note === "string" ? shortLine(note) : null;
    const phase = { name: shortLine(to), start: time, agent: agent ?? null, note: why, row };
    this.moves.push({ from: shortLine(from), phase });
    return true;
  }

  between(start: number, end: number): TimelinePhase[] {
    // The move of an agent that was killed is logged late, with its own time.
    const moves = this.moves.toSorted((a, b) => a.phase.start - b.phase.start);
    if (!moves[0]) return [];
    const first = { name: moves[0].from, start, agent: null, note: null, row: moves[0].phase.row };
    const phases = [first, ...moves.map(({ phase }) => phase)];
    return phases.map((phase, index) => ({ ...phase, end: phases[index + 1]?.start ?? end }));
  }
}
