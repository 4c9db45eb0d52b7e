// Places reads and writes among a piece's revisions: by number where the log gives one, else by hash, else by line.
import type { Step, Use } from "../step.js";
import type { Invocation, Piece, Read, Revision, Write } from "./records.js";

const KEPT_REVISIONS = 16;

export function newRevision(rev: number | undefined, write: Write | undefined): Revision {
  return { rev, write, readers: [], replacedBy: undefined, markedBy: undefined, failedWrite: undefined };
}

/** The revision that a read saw. If the log has not shown it, a place is kept for its write. */
export function revisionRead(piece: Piece, step: Step, use: Use, by: Invocation | undefined): Revision {
  const { recent } = piece;
  const latest = recent.at(-1)!;
  if (use.rev === undefined || (!use.exact && latest.rev === undefined && latest.write)) {
    return (use.after && recent.findLast(({ write }) => write?.use.after === use.after)) || latest;
  }
  if (latest.rev === use.rev) return latest;
  if (latest.rev === undefined && !latest.write) {
    latest.rev = use.rev;
    return latest;
  }

  const found = recent.findLast(({ rev }) => rev === use.rev);
  // Hand-written versions often count from the start again in each run.
  const later = found?.replacedBy?.step ?? latest.write?.step;
  const countsAnew = !use.exact && later && later.run !== step.run && later.order < (by?.first ?? step).order;
  if (found && !countsAnew) return found;
  return insert(piece, newRevision(use.rev, undefined), countsAnew ? recent.length : placeOf(recent, use.rev));
}

/** Files a write, and gives its revision and the one before. Nothing, if that very commit is already known. */
export function revisionWritten(piece: Piece, write: Write): { revision: Revision; previous: Revision } | undefined {
  const { recent } = piece;
  const { rev, exact, after } = write.use;
  const latest = recent.at(-1)!;
  // Most files are written once, and a first write needs no revision before it to be kept.
  if (recent.length === 1 && !latest.write && latest.readers.length === 0) {
    return { revision: (recent[0] = newRevision(rev, write)), previous: latest };
  }
  const isInOrder = rev === undefined || latest.rev === undefined || rev > latest.rev;
  const index = isInOrder ? -1 : recent.findLastIndex((revision) => revision.rev === rev);
  const same = index < 0 ? undefined : recent[index];
  if (same && !same.write && (exact || same.readers.every(({ by }) => by !== write.by))) {
    same.write = write;
    return { revision: same, previous: recent[index - 1] ?? newRevision(undefined, undefined) };
  }
  if (exact && same?.write && same.write.use.after === after) return undefined;

  const isLate = !isInOrder && !same && (exact || latest.write?.step.run === write.step.run);
  const place = isLate ? placeOf(recent, rev) : recent.length;
  if (place === 0 && recent.length >= KEPT_REVISIONS) return undefined;
  const previous = recent[place - 1] ?? newRevision(undefined, undefined);
  return { revision: insert(piece, newRevision(rev, write), place), previous };
}

/** A logger that buffers can put a write after a read of it. Where no number or hash tells, their times do. */
export function takeLaterReads({ step: { time } }: Write, revision: Revision, previous: Revision): void {
  const isLater = ({ step, use }: Read): boolean =>
    use.rev === undefined && use.after === undefined && use.status === undefined && (step.time ?? NaN) > (time ?? NaN);
  for (const read of previous.readers.filter(isLater)) revision.readers.push(Object.assign(read, { revision }));
  previous.readers = previous.readers.filter((read) => read.revision === previous);
}

function placeOf(recent: Revision[], wanted: number): number {
  return recent.findLastIndex(({ rev }) => rev === undefined || rev < wanted) + 1;
}

function insert({ recent }: Piece, revision: Revision, place: number): Revision {
  if (place === recent.length) recent.push(revision);
  else recent.splice(place, 0, revision);
  if (recent.length > KEPT_REVISIONS) recent.shift();
  return revision;
}
