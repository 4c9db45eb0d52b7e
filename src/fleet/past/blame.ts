import { FileBlame, originOf } from "../../history/blame/blame-file.js";
import { type Blamed, type BlameNode, nodeAt } from "../../history/blame/blame-tree.js";
import { FileHistory, UNWRITTEN } from "../../history/replay/file-history.js";
import { RecordHistory } from "../../history/replay/record-history.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { EXTERNAL_AGENT } from "../../runtime/typescript/event.js";
import type { Point } from "./point.js";
import { type Past, type Target, targetsIn } from "./target.js";
import { fileAt, targetAt, valueAt, valueIn } from "./value-at.js";

export interface Blame {
  /** The value that is blamed. Null if there is none. */
  bytes: Buffer | null;
  /** It has no children where only the whole can be blamed. */
  tree?: BlameNode;
  /** Why it has none. */
  caveat?: string;
}

/** The last change of each field, line or record. `reader` may have read part of the file's history before. */
export function blameOf(past: Past, asked: Target, point: Point, run?: string, reader?: FileBlame): Blame {
  const target = targetAt(asked, point);
  if (target.format === "records") {
    const { bytes, rev = 0 } = valueAt(past, target, point, run);
    return { bytes, tree: recordBlame(past, target, rev) };
  }
  const revisions = new FileHistory(past.history, target.file);
  const found = fileAt(past, revisions, target, point, run);
  const { position } = found;
  const { bytes } = valueIn(revisions, target, found);
  if (!bytes || !found.bytes) return { bytes };
  const whole = (caveat?: string): Blame => ({ bytes, tree: { last: lastWrite(revisions, target, position) }, caveat });
  if (target.format === "binary") return whole();
  if (keepsOnlyHashes(revisions)) return whole(`${target.file} keeps only hashes, so only its last write is known.`);

  const blame = reader ?? new FileBlame(target.format);
  const isOnDisk = point.kind === "now" || position === undefined || position === UNWRITTEN;
  const tree = isOnDisk ? blame.ofStored(revisions, found.bytes) : blame.readTo(revisions, position);
  if (!tree) return whole(`The fields of ${target.file} cannot be read or rebuilt, so only its last write is known.`);
  return {
    bytes,
    tree: nodeAt(
      withSnapshot(tree, past, revisions, position ?? revisions.last),
      target.piece?.key === undefined ? [] : [target.piece.key],
    ),
  };
}

/** A compaction keeps each piece's last write. That tells of the piece as a whole, though not of its fields. */
function withSnapshot(tree: BlameNode, past: Past, revisions: FileHistory, last: number): BlameNode {
  const root = { ...tree, children: tree.children instanceof Map ? new Map(tree.children) : tree.children };
  const keys = new Map(targetsIn(past, revisions.file).map(({ piece }) => [piece?.name, piece?.key]));
  const count = revisions.track.countWhile((entry) => past.history.eventOf(entry).isSnapshot);
  // After a later gap in the log, what is unknown may be newer than the snapshot.
  if (revisions.revAt(last) - revisions.revAt(count - 1) > Math.max(0, last - count + 1)) return tree;
  for (let position = Math.min(count - 1, last); position >= 0; position--) {
    const revision = revisions.revision(position);
    if (revision.op === "mark" || revision.before === revision.after) continue;
    if ("unknown" in root.last) root.last = originOf(revision);
    const key = keys.get(revision.piece ?? undefined);
    if (key === undefined || !(root.children instanceof Map)) break;
    const node = root.children.get(key);
    if (node && "unknown" in node.last) root.children.set(key, { ...node, last: originOf(revision) });
  }
  return root;
}

function keepsOnlyHashes(revisions: FileHistory): boolean {
  const last = revisions.track.findBack(({ content }) => content !== 0);
  const { patch, blob } = last === UNWRITTEN ? { patch: [], blob: undefined } : revisions.revision(last);
  return patch === undefined && blob === undefined;
}

function lastWrite(revisions: FileHistory, target: Target, position: number | undefined): Blamed {
  const { piece, file } = target;
  const { stored } = revisions.history;
  if (position === undefined) {
    if (revisions.last === UNWRITTEN) return { unknown: "It has no logged revision." };
    if (stored.head(file)?.hash === contentHash(stored.content(file)))
      return { unknown: "The log lacks its last write." };
    return { agent: EXTERNAL_AGENT, op: "external", time: stored.stats(file)?.mtimeMs };
  }
  const written = revisions.lastWriteOf(piece?.name, position);
  if (written === UNWRITTEN) return { unknown: "The log has no write of it." };
  const revision = revisions.revision(written);
  // Marking a piece partial or complete changes no value.
  return revision.op === "mark" ? lastWrite(revisions, target, written - 1) : originOf(revision);
}

function recordBlame(past: Past, { file }: Target, count: number): BlameNode | undefined {
  const appends = new RecordHistory(past.history, file);
  const children = appends.records.slice(0, count).map((record, index): BlameNode => {
    const append = appends.appendOf(record);
    return {
      last: append ? { ...originOf(append), rev: index + 1 } : { unknown: "The log has no append of this record." },
    };
  });
  const last = children.at(-1)?.last;
  return last && { last, children };
}

/** `Last changed by writer (run night-2, 03:00:02, revision 7)`. */
export function blameText(last: Blamed, timeText: (time: number) => string): string {
  if ("unknown" in last) return `Last change unknown. ${last.unknown}`;
  const { agent, run, time, rev, op } = last;
  const when =
    time === undefined ? undefined : `${op === "external" && rev !== undefined ? "noticed " : ""}${timeText(time)}`;
  const facts = [run && `run ${run}`, when, rev !== undefined && `revision ${rev}`].filter(Boolean).join(", ");
  return `Last changed ${op === "external" ? "outside the accessors" : `by ${agent}`}${facts && ` (${facts})`}`;
}
