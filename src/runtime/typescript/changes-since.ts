import type { RollbackTarget } from "./api.js";
import { HistoryUnavailableError, OwnershipError, UsageError } from "./errors.js";
import type { LoggedEvent } from "./journal.js";
import { matchTemplate } from "./path-template.js";
import type { LaterChange } from "./rollback-rule.js";
import type { PieceFile, WholeView } from "./run-view.js";

export interface LoggedChange extends LaterChange {
  /** Made before the start, though a successor logged it afterwards. */
  isEarlier: boolean;
}

export interface ChangesSince {
  agent: string;
  invocationId: string;
  /** Each piece of the run whose file has changed, with all changes of that file. In the spec's order. */
  pieces: (PieceFile & { changes: LoggedChange[] })[];
}

/** Reads the log back to where an invocation of this run started, and no further. */
export async function changesSince(view: WholeView, target: RollbackTarget): Promise<ChangesSince> {
  const [key, wanted] = keyOf(view, target);
  const later: LoggedEvent[] = [];
  for await (const { events } of view.journal.backwards(["started", "state_written", "state_appended"], view.run)) {
    for (const event of events) {
      const { agent_id: agent, invocation_id: invocationId } = event;
      // Patches are left behind, since there may be very many.
      if (event.event_type !== "started") later.push({ ...event, payload: { ...event.payload, patch: undefined } });
      else if (event[key] === wanted && event.run_id === view.run && typeof invocationId === "string") {
        return { agent, invocationId, pieces: piecesOf(view, byFile(later, event)) };
      }
    }
  }
  throw new HistoryUnavailableError(
    `The log has no start of ${wanted} in run ${view.run}, so nothing was rolled back.`,
  );
}

function keyOf({ agents }: WholeView, target: RollbackTarget): ["agent_id" | "invocation_id", string] {
  const { agent, invocationId } = Object(target) as Record<string, unknown>;
  if (typeof invocationId === "string" && agent === undefined) return ["invocation_id", invocationId];
  if (typeof agent !== "string" || invocationId !== undefined) {
    throw new UsageError("Say where to roll back to with either agent or invocationId.");
  }
  if (agents.includes(agent)) return ["agent_id", agent];
  throw new OwnershipError(`The spec has no agent ${JSON.stringify(agent)}. It has: ${agents.join(", ")}.`);
}

function byFile(events: readonly LoggedEvent[], start: LoggedEvent): Map<string, LoggedChange[]> {
  const files = new Map<string, LoggedChange[]>();
  for (const { payload, timestamp, invocation_id: invocation } of events) {
    const { file, piece, op, rev = 0, before, after } = payload;
    if (typeof file !== "string" || typeof rev !== "number") continue;
    const isEarlier = timestamp < start.timestamp && invocation !== start.invocation_id;
    const changes = files.get(file) ?? [];
    changes.push({ piece, op, rev, before, after, isEarlier });
    files.set(file, changes);
  }
  return files;
}

function piecesOf({ types, run }: WholeView, files: Map<string, LoggedChange[]>): ChangesSince["pieces"] {
  const sorted = [...files].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return types.flatMap((type) =>
    sorted.flatMap(([path, changes]) => {
      const match = matchTemplate(type.spec.file, path, { run });
      return match ? [{ type, name: match.name, file: type.fileOf(run, match.name), changes }] : [];
    }),
  );
}
