import { originOf } from "../../history/blame/blame-file.js";
import type { Origin } from "../../history/blame/blame-tree.js";
import { FileHistory } from "../../history/replay/file-history.js";
import type { Revision } from "../../history/replay/logged-event.js";
import { RecordHistory } from "../../history/replay/record-history.js";
import type { Status } from "../../runtime/typescript/event.js";
import { pointerSteps } from "../../runtime/typescript/json-patch.js";
import type { Past, Target } from "./target.js";

export interface ListedRevision extends Origin {
  rev: number;
  piece?: string;
  status?: Status;
  note?: string;
  /** The revision that a rollback restored. */
  restored?: number;
  /** The fields that it changed, if its event tells. */
  fields?: string[];
}

export interface RevisionList {
  /** The latest first. */
  revisions: ListedRevision[];
  /** Earlier ones were left out for the limit. */
  hasMore: boolean;
  /** Where the log lacks revisions. */
  gaps: string[];
}

export interface RevisionFilter {
  run?: string;
  limit?: number;
  /** Only those before this revision. */
  before?: number;
}

/** The revisions that wrote a piece. Those of the file's other pieces are left out, so the numbers may jump. */
export function listRevisions(past: Past, target: Target, filter: RevisionFilter = {}): RevisionList {
  const list: RevisionList = { revisions: [], hasMore: false, gaps: [] };
  const all = target.format === "records" ? appendsOf(past, target) : writesOf(past, target, filter, list.gaps);
  for (const revision of all) {
    if (revision.rev >= (filter.before ?? Infinity) || (filter.run !== undefined && revision.run !== filter.run))
      continue;
    list.hasMore = list.revisions.length === filter.limit;
    if (list.hasMore) break;
    list.revisions.push(revision);
  }
  return list;
}

function* writesOf(
  past: Past,
  { file, piece }: Target,
  { before }: RevisionFilter,
  gaps: string[],
): Generator<ListedRevision> {
  const revisions = new FileHistory(past.history, file);
  const { index, stored } = past.history;
  const pieces = piece && [index.numberOf(piece.name), index.numberOf(null)];
  let next = (stored.head(file)?.rev ?? 0) + 1;
  for (let position = revisions.last; position >= -1; position--) {
    const entry = revisions.track.at(position);
    const rev = entry?.rank ?? 0;
    const isBeingWritten = position === revisions.last && past.history.segments.hasGrown();
    if (next > rev + 1 && !isBeingWritten) gaps.push(`Of ${file}, ${revisions.lackText(position, next - 1)}.`);
    const isWanted = entry && rev < (before ?? Infinity) && (pieces?.includes(entry.piece) ?? true);
    const isRepeated = revisions.track.at(position + 1)?.rank === rev;
    if (isWanted && !isRepeated) yield listed(revisions.revision(position), piece?.key === undefined ? 0 : 1);
    next = rev;
  }
}

function listed(revision: Revision, keyDepth: number): ListedRevision {
  const { rev, piece, status, note, restored, patch } = revision;
  const fields = patch?.map(({ path }) => pointerSteps(String(path))[keyDepth]).filter((field) => field !== undefined);
  return {
    ...originOf(revision),
    rev,
    piece: piece ?? undefined,
    status: status ?? undefined,
    note,
    restored,
    fields: fields && [...new Set(fields)],
  };
}

function* appendsOf(past: Past, { file }: Target): Generator<ListedRevision> {
  const appends = new RecordHistory(past.history, file);
  for (let rev = appends.records.length; rev > 0; rev--) {
    const append = appends.appendOf(appends.records[rev - 1]!);
    yield append ? { ...originOf(append), rev } : { agent: "(unknown)", rev, op: "append" };
  }
}

/** `update of pending, errors`, `rollback to 3`, `write, partial: rate limited`. */
export function revisionSummary({ op, restored, fields = [], status, note }: ListedRevision): string {
  const named = fields.filter((field) => !/^\d+$/.test(field));
  const changed = named.length === 0 ? "" : ` of ${named.slice(0, 4).join(", ")}${named.length > 4 ? ", …" : ""}`;
  const what = op === "external" ? "outside edit" : restored === undefined ? `${op}${changed}` : `${op} to ${restored}`;
  return `${what}${status === "partial" ? ", partial" : ""}${note ? `: ${note}` : ""}`;
}
