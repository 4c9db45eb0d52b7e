import type { LogEvent } from "../../log/read-events.js";
import { valueAt } from "../../log/records/parse-json.js";
import { PHASE_CHANGED } from "../../runtime/typescript/phases-settings.js";

const MAX_MOVES = 1000;

export interface LoggedMove {
  id: string;
  from: string;
  to: string;
  note?: string;
  agent?: string;
  run?: string;
  time?: number;
}

/** The latest moves from phase to phase, going by the log. */
export class LoggedPhases {
  /** The log's beginning has not been read, or has been forgotten. */
  isPartial = false;
  /** By the event's id, since an event may be logged twice. */
  private readonly moves = new Map<string, LoggedMove>();

  add({ type, payload, record, agent, run, time, line }: LogEvent): void {
    if (line === 0) this.isPartial = true;
    if (type !== PHASE_CHANGED) return;
    const [from, to, note] = ["from", "to", "note"].map((key) => valueAt(payload, key));
    const id = record.event_id;
    if (typeof id !== "string" || typeof from !== "string" || typeof to !== "string") return;
    this.moves.set(id, { id, from, to, note: typeof note === "string" ? note : undefined, agent, run, time });
    if (this.moves.size > MAX_MOVES) this.isPartial = this.moves.delete(this.moves.keys().next().value!);
  }

  /** The oldest first. With no run, those of all. */
  of(run: string | undefined): LoggedMove[] {
    return [...this.moves.values()].filter((move) => run === undefined || move.run === run);
  }
}
