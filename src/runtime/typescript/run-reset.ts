import { RunSupersededError } from "./errors.js";
import { type Author, EXTERNAL_AGENT, FLEET_AGENT } from "./event.js";
import type { Head, PieceRecord } from "./head.js";
import { getOwn } from "./json-value.js";
import { openSlot } from "./piece-format.js";
import type { PieceType } from "./piece-type.js";
import type { StateFile, Store } from "./store.js";

/** Makes a run current, and then clears what earlier runs left in the pieces that all runs share. */
export async function beginRun(store: Store, types: readonly PieceType[], run: string): Promise<void> {
  const again = store.currentRun() === run;
  // From here on no other run can commit to these pieces, since each checks the current run inside the lock.
  store.setCurrentRun(run);
  for (const type of types.filter((each) => each.isReset)) {
    for (const name of type.isCollection ? type.namesIn(store, run, true) : [undefined]) {
      const file = type.fileOf(run, name);
      if (store.mayHold(file.path)) await resetPiece(store, type, file, run, again);
    }
  }
}

/** Refuses a piece that a later run has taken over. Gives whether this run has. */
export function requireNotSuperseded(store: Store, type: PieceType, run: string, subject: string): boolean {
  const current = type.isReset ? store.currentRun() : undefined;
  if (current !== undefined && current !== run) throw new RunSupersededError(subject, run, current);
  return current !== undefined;
}

/** Whether an earlier run wrote what is there: `startRun` has not reached the piece yet, or died before it did. */
export function isLeftOver(type: PieceType, head: Head, run: string): boolean {
  const record = getOwn(head.pieces, type.spec.name);
  return !isUnwritten(record) && record?.run !== run;
}

/** Whether no agent has touched a piece since it began, or since its last reset. */
export function isUnwritten(record: PieceRecord | undefined): boolean {
  return record === undefined || record.agent === FLEET_AGENT || record.agent === EXTERNAL_AGENT;
}

/** Removes the value, unless the run has already written its own; with `again`, even then. */
export async function resetPiece(
  store: Store,
  type: PieceType,
  file: StateFile,
  run: string,
  again = false,
): Promise<void> {
  const { spec } = type;
  const author: Author = { agent: FLEET_AGENT, run, invocation: null };
  await store.commit(file, author, (current) => {
    const record = getOwn(current.head.pieces, spec.name);
    if (store.currentRun() !== run || (record?.run === run && !again)) return undefined;
    const slot = openSlot(spec, file.path, current.content, false);
    if (!slot.present && isUnwritten(record)) return undefined;
    const patch = () => slot.patchTo?.(undefined);
    return { piece: spec.name, op: "reset", content: slot.replacedBy(undefined), status: null, patch };
  });
}
