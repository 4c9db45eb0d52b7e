import { messageOf, Refusal } from "../../base/refusal.js";
import { buildManifest } from "../../codegen/manifest.js";
import { VersionConflictError } from "../../runtime/typescript/errors.js";
import { OPERATOR_AGENT } from "../../runtime/typescript/event.js";
import { FileStore } from "../../runtime/typescript/file-store.js";
import { openManifest, type UntypedPiece } from "../../runtime/typescript/fleet.js";
import type { Collection } from "../../runtime/typescript/api.js";
import { isImplied, type Manifest } from "../../runtime/typescript/manifest.js";
import { problemText } from "../../runtime/typescript/problem.js";
import { PieceType } from "../../runtime/typescript/piece-type.js";
import { StoredFiles } from "../../history/replay/stored-files.js";
import type { Subject } from "../diagnosis/subject.js";
import { withPast } from "./open-past.js";
import { planRollback, type RollbackPlan, type RollbackStep } from "./rollback-plan.js";
import { commitSectionStep } from "./section-rollback.js";

export interface Restored extends Pick<RollbackStep, "piece" | "name" | "file" | "label"> {
  restored: number;
  /** The new revision. */
  rev: number;
}

/**
 * Commits a plan through the runtime, as the operator. It refuses if any piece has moved since the plan was made.
 * Each piece is a commit of its own, so one that moves in the last instant stops the rest, and the error says so.
 */
export async function commitRollback(subject: Subject, plan: RollbackPlan): Promise<Restored[]> {
  const manifest = manifestOf(subject);
  const [first] = plan.steps;
  if (!first) return [];
  for (const step of plan.steps) requireFit(manifest, step);
  await requireUnmoved(subject, plan);

  const { root } = subject.outline;
  return openManifest(manifest, { root, runId: first.run })
    .operator()
    .run(async ({ state, invocationId }) => {
      const pieceOf = ({ piece, name }: RollbackStep): UntypedPiece =>
        name === undefined ? (state[piece] as UntypedPiece) : (state[piece] as Collection<UntypedPiece>).at(name);
      // Looking records an outside edit, which would otherwise change the version in the commit itself.
      const store = new FileStore(root, manifest.events.file, manifest.locks);
      for (const { piece, name, run } of plan.steps) await store.read(typeOf(manifest, piece).fileOf(run, name), run);
      const stored = new StoredFiles(root);
      const versions = plan.steps.map(({ file, piece }) => stored.versionOf(file, piece));
      // The versions come first: if nothing has moved by now, they are those of what was shown.
      await requireUnmoved(subject, plan);

      const done: Restored[] = [];
      for (const [index, step] of plan.steps.entries()) {
        const { piece, name, file, label, rev: restored } = step;
        const ifVersion = versions[index]!;
        const author = { agent: OPERATOR_AGENT, run: step.run, invocation: invocationId };
        const committed = isImplied(piece)
          ? commitSectionStep({ manifest, root, store }, typeOf(manifest, piece), author, step, ifVersion)
          : pieceOf(step).rollback(restored, { ifVersion });
        const { version } = await committed.catch((error: unknown) => Promise.reject(stopped(error, step, done)));
        done.push({ piece, name, file, label, restored, rev: version });
      }
      return done;
    });
}

export function manifestOf({ spec, notes, outline }: Subject): Manifest {
  if (spec && notes.length === 0 && outline.spec?.errors.length === 0) return buildManifest(spec);
  throw new Refusal(
    outline.spec ? `${outline.spec.file} has errors. Mend them first.` : "This needs the fleet's spec.",
  );
}

export function typeOf(manifest: Manifest, piece: string): PieceType {
  return new PieceType(
    manifest.pieces.find(({ name }) => name === piece)!,
    manifest,
  );
}

/** A schema may have changed since. Finding that out halfway would leave some pieces rolled back. */
function requireFit(manifest: Manifest, { piece, after, label, rev }: RollbackStep): void {
  const type = typeOf(manifest, piece);
  if (type.spec.format !== "json" || after === "") return;
  const refusal = (why: string): Refusal => new Refusal(`Revision ${rev} of ${label} ${why}. Nothing was changed.`);
  let value: unknown;
  try {
    value = JSON.parse(after);
  } catch {
    throw refusal("is not JSON");
  }
  const [problem] = type.validate(value);
  if (problem) throw refusal(`does not fit its schema as it is now: ${problemText(problem)}`);
}

async function requireUnmoved(subject: Subject, shown: RollbackPlan): Promise<void> {
  const { steps } = await withPast(subject, (past) => planRollback(past, shown.request));
  const identity = ({ piece, file, run, rev, stamp }: RollbackStep): string =>
    JSON.stringify([piece, file, run, rev, stamp]);
  const [then, now] = [new Set(shown.steps.map(identity)), new Set(steps.map(identity))];
  const moved = [...steps, ...shown.steps].filter((step) => !then.has(identity(step)) || !now.has(identity(step)));
  if (moved.length === 0) return;
  const labels = [...new Set(moved.map(({ label }) => label))].join(", ");
  throw new Refusal(
    `${labels} changed after the diff was made, so nothing was rolled back. Start again to see the new diff.`,
  );
}

function stopped(error: unknown, { label }: RollbackStep, done: Restored[]): Refusal {
  const cause = error instanceof VersionConflictError ? `${label} changed after the diff was made.` : messageOf(error);
  const outcome = done.length === 0 ? "Nothing was" : `Only ${done.map((each) => each.label).join(", ")} had been`;
  return new Refusal(`${cause} ${outcome} rolled back.`);
}
