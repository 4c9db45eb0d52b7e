import { type Author, eventLine, EXTERNAL_AGENT, type FleetEvent, type StateWritten } from "./event.js";
import type { Head, PieceRecord } from "./head.js";
import { jsonText, setOwn } from "./json-value.js";
import type { Change, StateFile } from "./store.js";

/** Every so many revisions keep a blob, which bounds the patches that a replay applies. */
export const BLOB_EVERY = 64;
const MAX_PATCH_BYTES = 4096;

/** One commit, ready to be staged. */
export interface Revision {
  content: Uint8Array | null;
  head: Head;
  eventLine: string;
  /** Whether the event names a blob, which must exist before the event does. */
  needsBlob: boolean;
}

export function changeRevision(
  file: StateFile,
  previous: Head,
  change: Change,
  hash: string | null,
  author: Author,
): Revision {
  const { piece, op, content, status, note, checked, restored, announces } = change;
  const rev = previous.rev + 1;
  const record: PieceRecord = { version: rev, agent: author.agent, run: author.run, status };
  const payload: StateWritten = { file: file.path, piece, rev, op, before: previous.hash, after: hash, status };
  if (note !== undefined) record.note = payload.note = note;
  if (checked !== undefined) record.checked = checked;
  if (restored !== undefined) payload.restored = restored;
  if (announces) Object.assign(payload, { announces });

  if (file.keepsValues && hash !== null) {
    const patch = previous.hash !== null && rev % BLOB_EVERY !== 0 ? change.patch?.() : undefined;
    const fits = patch && patch.length <= MAX_PATCH_BYTES && Buffer.byteLength(jsonText(patch)) <= MAX_PATCH_BYTES;
    if (fits) payload.patch = patch;
    else payload.blob = hash;
  }
  const pieces = { ...previous.pieces };
  setOwn(pieces, piece, record);
  return revisionOf(content, pieces, payload, author);
}

/** Records content that the head does not describe. Nothing tells which pieces it changed, so it counts for all. */
export function outsideRevision(
  file: StateFile,
  previous: Head,
  content: Buffer | null,
  hash: string | null,
  run: string,
): Revision {
  const rev = previous.rev + 1;
  const { path, piece } = file;
  const payload: StateWritten = {
    file: path,
    piece,
    rev,
    op: "external",
    before: previous.hash,
    after: hash,
    status: null,
  };
  if (file.keepsValues && hash !== null) payload.blob = hash;

  const names = [...Object.keys(previous.pieces), ...(content ? file.piecesIn(content) : [])];
  const record: PieceRecord = { version: rev, agent: EXTERNAL_AGENT, run: null, status: null };
  const pieces = Object.fromEntries(names.map((name) => [name, record]));
  return revisionOf(content, pieces, payload, { agent: EXTERNAL_AGENT, run, invocation: null });
}

/** What publishing a commit appends to the log: its event, and then the one that it announces. */
export function publishedLines(commitLine: string): string {
  if (!commitLine.includes('"announces":')) return commitLine;
  const event = JSON.parse(commitLine) as FleetEvent<Pick<Change, "announces">>;
  const { announces } = event.payload;
  if (!announces) return commitLine;
  const announced = {
    ...event,
    event_type: announces.type,
    payload: announces.payload,
    event_id: `${event.event_id}:1`,
  };
  return `${commitLine}\n${jsonText(announced)}`;
}

function revisionOf(
  content: Uint8Array | null,
  pieces: Head["pieces"],
  payload: StateWritten,
  author: Author,
): Revision {
  return {
    content,
    head: { rev: payload.rev, hash: payload.after, pieces },
    eventLine: eventLine(author, "state_written", payload),
    needsBlob: payload.blob !== undefined,
  };
}
