import type { Agent, EmitOptions, Invocation, RollbackTarget, RolledBack, StartedInvocation } from "./api.js";
import type { EventTypes } from "./event-types.js";
import { PieceCollection, pieceAt } from "./piece-collection.js";
import type { LiveInvocation } from "./live-invocation.js";
import type { OpenedLayers } from "./opened-layers.js";
import { applyRollback } from "./rollback-before.js";
import { planRollback } from "./rollback-plan.js";
import type { RunView } from "./run-view.js";
import { letOthersRun, promised } from "./turns.js";

type Pieces = Record<string, unknown>;
type Payloads = Record<string, unknown>;

export interface AgentParts {
  viewOf(run: string): RunView;
  events: EventTypes;
  layers: OpenedLayers;
  /** Logs `started`. */
  begin(mustEnd: boolean): LiveInvocation;
}

export function agentOf(parts: AgentParts): Agent<Pieces, Payloads> {
  return {
    async run(work) {
      const invocation = parts.begin(true);
      try {
        const result = await untilAborted(invocation.signal, () => work(invocationOf(invocation, parts)));
        await invocation.completeAfterHooks();
        return result;
      } catch (error) {
        try {
          await invocation.failAfterHooks(error);
        } catch {
          // If the log cannot be written, the agent's own error still says more.
        }
        throw error;
      }
    },

    start: () =>
      promised((): StartedInvocation<Pieces, Payloads> => {
        const invocation = parts.begin(false);
        invocation.requireOpen();
        return {
          ...invocationOf(invocation, parts),
          complete: () => invocation.completeAfterHooks(),
          fail: (error) => invocation.failAfterHooks(error),
        };
      }),
  };
}

function invocationOf(invocation: LiveInvocation, parts: AgentParts): Invocation<Pieces, Payloads> {
  const { agent, run, invocation: invocationId } = invocation.author;
  const view = parts.viewOf(run);
  // With no prototype, a piece may be called `constructor`.
  const state = Object.create(null) as Pieces;
  for (const type of view.types) {
    const address = { invocation, type, run, name: undefined };
    state[type.spec.name] = type.isCollection ? new PieceCollection(address) : pieceAt(address);
  }
  async function emit(type: string, payload: unknown = {}, options: EmitOptions = {}): Promise<void> {
    parts.events.emit(invocation, type, payload, options);
    await letOthersRun();
  }
  async function rollbackBefore(target: RollbackTarget): Promise<RolledBack> {
    invocation.requireOpen();
    return applyRollback(view, invocation, await planRollback(view, target, invocation.author.agent));
  }
  const { signal } = invocation;
  const members = parts.layers.membersFor(invocation, view);
  return { ...members, agent, runId: run, invocationId, signal, state, events: { emit }, rollbackBefore };
}

/** Stops waiting for work that is cancelled. The work itself can only be asked to stop, through the signal. */
async function untilAborted<T>(signal: AbortSignal, work: () => T | PromiseLike<T>): Promise<T> {
  signal.throwIfAborted();
  const aborted = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve()));
  const result = await Promise.race([work(), aborted]);
  signal.throwIfAborted();
  return result as T;
}
