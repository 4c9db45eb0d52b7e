import type { NotRestored, PiecePlace, RollbackTarget } from "./api.js";
import { changesSince, type LoggedChange } from "./changes-since.js";
import { CorruptStateError, VersionConflictError } from "./errors.js";
import { EXTERNAL_AGENT, OPERATOR_AGENT, type Status } from "./event.js";
import { revisionAt } from "./history.js";
import { getOwn, sameJson } from "./json-value.js";
import { isImplied } from "./manifest.js";
import { encodeValue, openSlot } from "./piece-format.js";
import type { Restoration, Restorer } from "./restorer.js";
import { verdictOn } from "./rollback-rule.js";
import { requireNotSuperseded } from "./run-reset.js";
import { type PieceFile, piecesIn, type RunView, type WholeView } from "./run-view.js";

/** What rolling back to before an invocation would do. */
export interface RollbackPlan {
  agent: string;
  invocationId: string;
  steps: RollbackStep[];
  notRestored: NotRestored[];
}

/** Its `rev` is the revision to take the value from. An undefined value is none, or a present one that does not parse. */
export interface RollbackStep extends PiecePlace, Restoration {}

/**
 * Changes no value, but first has dead writers' commits finished and outside edits recorded, so that the log is whole.
 * Throws unless history can rebuild every piece, with a value that fits today's schema.
 */
export async function planRollback(run: RunView, target: RollbackTarget, caller: string): Promise<RollbackPlan> {
  const view = run.whole();
  await settleAll(view);
  const { agent, invocationId, pieces } = await changesSince(view, target);
  const plan: RollbackPlan = { agent, invocationId, steps: [], notRestored: [] };
  for (const { changes, ...piece } of pieces) {
    const { name, concurrency, restorers } = piece.type.spec;
    const place = { piece: name, name: piece.name ?? null, file: piece.file.path };
    const { rev, kept } = verdictOn(
      name,
      concurrency,
      changes.filter(({ isEarlier }) => !isEarlier),
    );
    if (kept) plan.notRestored.push({ ...place, reason: kept });
    const step = rev === undefined ? undefined : await stepTo(view, piece, rev, changes);
    const isAllowed = !isImplied(name) || caller === OPERATOR_AGENT || restorers?.includes(caller);
    if (step && isAllowed) plan.steps.push({ ...place, ...step });
    else if (step && !kept) plan.notRestored.push({ ...place, reason: "not-allowed" });
  }
  for (const { spec } of view.types) leaveIfSenseless(plan, view.run, view.restorerOf(spec.name));
  return plan;
}

/** The files of a section go back together or not at all. */
function leaveIfSenseless(plan: RollbackPlan, run: string, restorer: Restorer | undefined): void {
  const steps = plan.steps.filter(({ piece }) => piece === restorer?.piece);
  if (!restorer?.obstacle || steps.length === 0) return;
  const kept = plan.notRestored.find(({ piece }) => piece === restorer.piece)?.reason;
  const values = new Map(steps.map(({ name, value }) => [name ?? undefined, value.then]));
  if (!kept && restorer.obstacle(run, values) === undefined) return;
  plan.steps = plan.steps.filter(({ piece }) => piece !== restorer.piece);
  const listed = new Set(plan.notRestored.map(({ file }) => file));
  for (const { piece, name, file } of steps) {
    if (!listed.has(file)) plan.notRestored.push({ piece, name, file, reason: kept ?? "dependency" });
  }
}

async function settleAll(view: WholeView): Promise<void> {
  const { store, run } = view;
  const changeable = piecesIn(view, true).filter(({ type }) => !/^(append|read)-only$/.test(type.spec.concurrency));
  for (const file of new Map(changeable.map(({ file }) => [file.path, file])).values()) {
    // A plain read would miss a commit that changed only the status.
    if (store.mayHold(file.path)) await store.commit(file, { agent: EXTERNAL_AGENT, run, invocation: null }, noChange);
  }
}

function noChange(): undefined {}

/** Undefined if the piece is as it was then. */
async function stepTo(
  { store, run, restorerOf }: WholeView,
  { type, file }: PieceFile,
  rev: number,
  changes: readonly LoggedChange[],
): Promise<Omit<RollbackStep, keyof PiecePlace> | undefined> {
  const { spec } = type;
  const subject = `${spec.name} (${file.path})`;
  const { content, head } = await store.read(file, run);
  requireNotSuperseded(store, type, run, subject);
  const { version = 0, status = null, note } = getOwn(head.pieces, spec.name) ?? {};
  const lastLogged = changes.reduce((highest, change) => Math.max(highest, change.rev), 0);
  if (version > lastLogged) throw new VersionConflictError(subject, lastLogged, version);

  const past = await revisionAt(store, file, spec.name, rev);
  const old = openSlot(spec, `${file.path} at revision ${rev}`, past.content, false).value();
  let now: unknown;
  let isCorrupt = false;
  try {
    now = openSlot(spec, file.path, content, false).value();
  } catch (error) {
    // A corrupt file can be replaced, unless other keys would go with it.
    if (!(error instanceof CorruptStateError) || file.piece === null) throw error;
    isCorrupt = true;
  }
  const restorer = restorerOf(spec.name);
  const then = restorer ? restorer.restored(old, now) : old;
  if (then !== undefined) encodeValue(spec, then, type.validate);
  const isSame = sameValue(now, then) && isPartial(status) === isPartial(past.status) && note === past.note;
  return isSame && !isCorrupt ? undefined : { rev, version, value: { now, then } };
}

function isPartial(status: Status | null): boolean {
  return status === "partial";
}

function sameValue(a: unknown, b: unknown): boolean {
  return a instanceof Uint8Array && b instanceof Uint8Array ? Buffer.compare(a, b) === 0 : sameJson(a, b);
}
