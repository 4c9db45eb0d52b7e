import type { Restored, RolledBack } from "./api.js";
import { OwnershipError, VersionConflictError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import { getOwn } from "./json-value.js";
import type { LiveInvocation } from "./live-invocation.js";
import { commitRestored } from "./restorer.js";
import type { RollbackPlan } from "./rollback-plan.js";
import type { RunView } from "./run-view.js";
import { ValuePiece } from "./value-piece.js";

/** Commits a plan's steps. Nothing is written unless the agent may restore all of them and none has moved. */
export async function applyRollback(
  view: RunView,
  invocation: LiveInvocation,
  plan: RollbackPlan,
): Promise<RolledBack> {
  const { store, run, types, restorerOf } = view.whole();
  const { agent } = invocation.author;
  const steps = plan.steps.flatMap((step) =>
    types.filter(({ spec }) => spec.name === step.piece).map((type) => ({ ...step, type })),
  );

  const denied = steps.filter(
    ({ type: { spec } }) => !spec.writers.includes(agent) && !spec.restorers?.includes(agent),
  );
  if (agent !== OPERATOR_AGENT && denied.length > 0) {
    throw new OwnershipError(
      `${agent} may not roll back ${[...new Set(denied.map(({ piece }) => piece))].join(", ")}, so nothing was ` +
        `rolled back. To allow it, set "mayRollback": true on ${agent} in the spec.`,
    );
  }
  for (const { type, piece, name, file, version } of steps) {
    const { head } = await store.read(type.fileOf(run, name ?? undefined), run);
    const current = getOwn(head.pieces, piece)?.version ?? 0;
    if (current !== version) throw new VersionConflictError(`${piece} (${file})`, version, current);
  }

  const restored: Restored[] = [];
  try {
    for (const step of steps) {
      const { type, piece, name, file, rev } = step;
      const target = { type, name: name ?? undefined, file: type.fileOf(run, name ?? undefined) };
      const restorer = restorerOf(piece);
      invocation.requireOpen();
      const { version } = await (restorer
        ? commitRestored(store, invocation.author, restorer, target, step)
        : new ValuePiece({ invocation, type, run, name: target.name }).rollback(rev, { ifVersion: step.version }));
      restored.push({ piece, name, file, rev, version });
    }
  } catch (error) {
    // Each piece is a commit of its own, so the caller must learn how far it came.
    const done = restored.map(({ piece, file }) => `${piece} (${file})`).join(", ");
    if (error instanceof Error && done) error.message += ` Already rolled back: ${done}.`;
    throw error;
  }
  return { agent: plan.agent, invocationId: plan.invocationId, restored, notRestored: plan.notRestored };
}
