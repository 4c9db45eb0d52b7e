import type { NotRestored, PiecePlace, RollbackTarget } from "./api.js";
import { changesSince, type LoggedChange } from "./changes-since.js";
import { CorruptStateError, RunSupersededError, VersionConflictError } from "./errors.js";
import { EXTERNAL_AGENT, type Status } from "./event.js";
import { revisionAt } from "./history.js";
import { getOwn, sameJson } from "./json-value.js";
import { encodeValue, openSlot } from "./piece-format.js";
import { verdictOn } from "./rollback-rule.js";
import { type PieceFile, piecesIn, type RunView } from "./run-view.js";

/** What rolling back to before an invocation would do. */
export interface RollbackPlan {
  agent: string;
  invocationId: string;
  steps: RollbackStep[];
  notRestored: NotRestored[];
}

export interface RollbackStep extends PiecePlace {
  /** The revision of the file to take the value from. */
  rev: number;
  /** The piece's version now. The step is refused at any other. */
  version: number;
  /** Undefined stands for no value, and for a present one that does not parse. */
  value: { now: unknown; then: unknown };
}

/**
 * Changes no value, but first has dead writers' commits finished and outside edits recorded, so that the log is whole.
 * Throws unless history can rebuild every piece, with a value that fits today's schema.
 */
export async function planRollback(view: RunView, target: RollbackTarget): Promise<RollbackPlan> {
  await settleAll(view);
  const { agent, invocationId, pieces } = await changesSince(view, target);
  const plan: RollbackPlan = { agent, invocationId, steps: [], notRestored: [] };
  for (const { changes, ...piece } of pieces) {
    const { name, concurrency } = piece.type.spec;
    const place = { piece: name, name: piece.name ?? null, file: piece.file.path };
    const { rev, kept } = verdictOn(
      name,
      concurrency,
      changes.filter(({ isEarlier }) => !isEarlier),
    );
    if (kept) plan.notRestored.push({ ...place, reason: kept });
    const step = rev === undefined ? undefined : await stepTo(view, piece, rev, changes);
    if (step) plan.steps.push({ ...place, ...step });
  }
  return plan;
}

async function settleAll(view: RunView): Promise<void> {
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
  { store, run }: RunView,
  { type, file }: PieceFile,
  rev: number,
  changes: readonly LoggedChange[],
): Promise<Omit<RollbackStep, keyof PiecePlace> | undefined> {
  const { spec } = type;
  const subject = `${spec.name} (${file.path})`;
  const { content, head } = await store.read(file, run);
  const currentRun = type.isReset ? store.currentRun() : undefined;
  if (currentRun !== undefined && currentRun !== run) throw new RunSupersededError(subject, run, currentRun);
  const { version = 0, status = null, note } = getOwn(head.pieces, spec.name) ?? {};
  const lastLogged = changes.reduce((highest, change) => Math.max(highest, change.rev), 0);
  if (version > lastLogged) throw new VersionConflictError(subject, lastLogged, version);

  const past = await revisionAt(store, file, spec.name, rev);
  const then = openSlot(spec, `${file.path} at revision ${rev}`, past.content, false).value();
  if (then !== undefined) encodeValue(spec, then, type.validate);
  try {
    const now = openSlot(spec, file.path, content, false).value();
    const isSame = sameValue(now, then) && isPartial(status) === isPartial(past.status) && note === past.note;
    return isSame ? undefined : { rev, version, value: { now, then } };
  } catch (error) {
    // A corrupt file can be replaced, unless other keys would go with it.
    if (!(error instanceof CorruptStateError) || file.piece === null) throw error;
    return { rev, version, value: { now: undefined, then } };
  }
}

function isPartial(status: Status | null): boolean {
  return status === "partial";
}

function sameValue(a: unknown, b: unknown): boolean {
  return a instanceof Uint8Array && b instanceof Uint8Array ? Buffer.compare(a, b) === 0 : sameJson(a, b);
}
