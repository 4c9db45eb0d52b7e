import { HistoryUnavailableError } from "./errors.js";
import type { StateWritten, Status } from "./event.js";
import { applyPatch } from "./json-patch.js";
import { jsonText } from "./json-value.js";
import { MAX_DEPTH } from "./limits.js";
import { soundJson } from "./piece-format.js";
import { BLOB_EVERY } from "./revision.js";
import type { StateFile, Store } from "./store.js";

/** A file at a past revision, with what the log says of one piece in it. */
export interface PastRevision {
  /** The same value as the file had, though not always the same bytes. */
  content: Buffer | null;
  version: number;
  agent: string;
  status: Status | null;
  note: string | undefined;
}

/** Rebuilds a revision from the log and the blobs. Revision 0 is the absent file before the first. */
export async function revisionAt(store: Store, file: StateFile, piece: string, rev: number): Promise<PastRevision> {
  const past: PastRevision = { content: null, version: 0, agent: "", status: null, note: undefined };
  if (rev === 0) return past;
  const recent = new Map<number, StateWritten>();
  let oldest = 0;
  await store.writesOf(file.path, ({ payload, agent_id: agent }) => {
    const isOwn = payload.piece === piece || payload.op === "external";
    if (payload.snapshot && isOwn) oldest = Math.max(oldest, payload.rev);
    if (payload.rev > rev) return;
    // A snapshot stands on its own, and a late repeat of its event does not.
    if (payload.rev > rev - BLOB_EVERY && !recent.get(payload.rev)?.snapshot) recent.set(payload.rev, payload);
    if (payload.rev > past.version && isOwn) {
      Object.assign(past, { version: payload.rev, agent, status: payload.status, note: payload.note });
    }
  });
  if (rev < oldest) {
    throw new HistoryUnavailableError(
      `Revision ${rev} of ${file.path} has expired. The history of ${piece} begins at revision ${oldest}.`,
    );
  }
  return { ...past, content: rebuild(store, file, rev, recent) };
}

/** The last revision in which a run changed the piece; 0 if it never did. */
export async function lastRevisionIn(store: Store, file: StateFile, piece: string, run: string): Promise<number> {
  let last = 0;
  let hasExpiredPart = false;
  await store.writesOf(file.path, ({ payload, run_id: runId }) => {
    hasExpiredPart ||= payload.snapshot === true;
    if (runId === run && payload.piece === piece && payload.op !== "external") last = Math.max(last, payload.rev);
  });
  if (last > 0 || !hasExpiredPart || (await store.knowsRun(run))) return last;
  throw new HistoryUnavailableError(`What run ${run} left in ${file.path} is unknown: the log no longer has that run.`);
}

function rebuild(store: Store, file: StateFile, rev: number, writes: Map<number, StateWritten>): Buffer | null {
  const unavailable = (why: string) =>
    new HistoryUnavailableError(`Cannot rebuild revision ${rev} of ${file.path}: ${why}.`);
  const patched: StateWritten[] = [];
  let base = writes.get(rev);
  while (base?.patch) {
    patched.unshift(base);
    const earlier = writes.get(base.rev - 1);
    if (earlier && earlier.after !== base.before)
      throw unavailable(`revision ${base.rev} does not follow from the one before`);
    base = earlier;
  }
  if (!base) throw unavailable(`the log has no revision ${rev - patched.length} of it`);
  if (base.after === null && patched.length === 0) return null;
  if (base.blob === undefined) throw unavailable("its history keeps only hashes");
  const blob = store.getBlob(base.blob);
  if (!blob) throw unavailable(`the blob of revision ${base.rev} is missing or damaged`);
  if (patched.length === 0) return blob;

  try {
    const start: unknown = JSON.parse(soundJson(blob, file.path, MAX_DEPTH + 1));
    return Buffer.from(jsonText(patched.reduce((value, write) => applyPatch(value, write.patch ?? []), start)));
  } catch {
    throw unavailable(`the patches since revision ${base.rev} do not fit its blob`);
  }
}
