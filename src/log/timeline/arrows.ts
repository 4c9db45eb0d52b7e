import type { TimelineArrow, TimelineMark, TimelinePoint } from "../timeline-types.js";
import type { Access } from "../meaning.js";

export interface PlacedAccess {
  access: Access;
  mark: TimelineMark;
  lane: number;
  /** The bar or lane that it belongs to. Reading back one's own write gets no arrow. */
  actor: object;
}

/**
 * Joins each read to the write that it saw: the write of that revision where both name one, since a write can be
 * logged after a read of it, and otherwise the last write before it.
 */
export function arrowsBetween(accesses: readonly PlacedAccess[]): TimelineArrow[] {
  const writes = accesses.filter(({ access }) => access.kind === "write");
  const byRevision = new Map(writes.map((write) => [revisionKey(write.access), write]));
  const latest = new Map<string, PlacedAccess>();
  const arrows: TimelineArrow[] = [];
  for (const placed of accesses.toSorted((a, b) => a.mark.time - b.mark.time)) {
    const { access } = placed;
    if (access.kind === "write") {
      latest.set(access.file, placed).set(pieceKey(access), placed);
      continue;
    }
    const exact = access.rev === undefined ? undefined : byRevision.get(revisionKey(access));
    const last = latest.get(access.piece === undefined ? access.file : pieceKey(access));
    const isOfThatPiece = access.piece === undefined || [undefined, access.piece].includes(exact?.access.piece);
    // Pieces that share a file share its revisions, so the revision read can be later than the piece's last write.
    const mayBeSeen =
      access.rev === undefined ||
      last?.access.rev === undefined ||
      (access.piece !== undefined && last.access.rev < access.rev);
    const write = exact && isOfThatPiece ? exact : mayBeSeen ? last : undefined;
    if (!write || write.actor === placed.actor) continue;
    const status = access.status ?? write.access.status ?? null;
    arrows.push({ file: access.file, status, write: pointOf(write), read: pointOf(placed) });
  }
  return arrows;
}

function revisionKey({ file, rev }: Access): string {
  return `${file}\n${rev}`;
}

function pieceKey({ file, piece }: Access): string {
  return `${file}\n${piece}`;
}

function pointOf({ lane, mark: { track, time, row } }: PlacedAccess): TimelinePoint {
  return { lane, track, time, row };
}
