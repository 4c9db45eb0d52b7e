import type { History } from "./history.js";
import { shortHash } from "./index/entry.js";
import type { Moment, Track } from "./index/track.js";
import type { Revision } from "./logged-event.js";
import type { StoredFiles } from "./stored-files.js";
import { instantText, revisionsText, UnknownHistory } from "./unknown-history.js";

/** The position before a file's first revision, at which it is absent. */
export const UNWRITTEN = -1;

/** The logged revisions of one file. A *position* counts them from 0, and differs from `rev - 1` where some are lost. */
export class FileHistory {
  readonly track: Track;

  constructor(
    readonly history: History,
    readonly file: string,
  ) {
    this.track = history.index.track("revision", file);
  }

  get stored(): StoredFiles {
    return this.history.stored;
  }

  get last(): number {
    return this.track.length - 1;
  }

  revision(position: number): Revision {
    return this.history.eventOf(this.track.at(position)!) as Revision;
  }

  /** 0 before the first. */
  revAt(position: number): number {
    return this.track.at(position)?.rank ?? 0;
  }

  positionOf(rev: number): number {
    if (rev === 0) return UNWRITTEN;
    const { track, file } = this;
    if (track.isRewound) return this.onlyPositionOf(rev);
    const position = track.countWhile(({ rank }) => rank <= rev) - 1;
    if (this.revAt(position) === rev) return position;

    const next = this.revAt(position + 1) || (this.history.stored.head(file)?.rev ?? 0) + 1;
    if (rev < next) throw this.lost(position, next - 1);
    const last = Math.max(this.revAt(position), next - 1);
    throw new UnknownHistory(
      `${file} has no revision ${rev}. ${last > 0 ? `Its last is ${last}.` : "It has none yet."}`,
    );
  }

  /** The revision that the file had at a moment. If the next is lost, so is the time at which this one ended. */
  positionAt(moment: Moment): number {
    const position = this.track.positionAt(moment);
    this.requireNoneLostAfter(position, moment);
    return position;
  }

  /** Throws unless the log has every revision between a position and a moment. */
  requireNoneLost(from: number, moment: Moment): void {
    const last = this.track.positionAt(moment);
    for (let position = from; position <= last; position++) this.requireNoneLostAfter(position, moment);
  }

  /** The position of the revision that this one was made from; undefined if the log does not have it. */
  parentOf(position: number, { rev, before }: Revision): number | undefined {
    const content = shortHash(before);
    for (let earlier = position - 1; earlier >= 0; earlier--) {
      const entry = this.track.at(earlier)!;
      if (entry.rank === rev - 1 && entry.content === content) return earlier;
      if (entry.rank < rev - 1 && !this.track.isRewound) break;
    }
    return undefined;
  }

  /** The last revision up to a position that wrote a piece. An outside edit counts for every piece of its file. */
  lastWriteOf(piece: string | undefined, position: number): number {
    if (piece === undefined) return position;
    const { index } = this.history;
    const [own, all] = [index.numberOf(piece), index.numberOf(null)];
    return this.track.findBack((entry) => entry.piece === own || entry.piece === all, position);
  }

  /** The last revision in which a run wrote a piece, or any piece of the file. */
  lastInRun(piece: string | undefined, run: string): number {
    const { index } = this.history;
    const [ownPiece, ownRun] = [index.numberOf(piece ?? null), index.numberOf(run)];
    return this.track.findBack((entry) => entry.run === ownRun && (piece === undefined || entry.piece === ownPiece));
  }

  /** Why the log has none of the revisions after a position, up to `lastLost`. */
  lackText(position: number, lastLost: number): string {
    const lacking = revisionsText(this.revAt(position) + 1, lastLost);
    if (position === this.last || !this.revision(position + 1).isSnapshot) return `the log lacks ${lacking}`;
    return `${lacking} ${lacking.startsWith("revisions") ? "have" : "has"} expired`;
  }

  requireNoneLostAfter(position: number, moment: Moment): void {
    const [entry, next] = [this.track.at(position), this.track.at(position + 1)];
    if (entry && entry.place === moment.place) return;
    const lastLost = next ? next.rank - 1 : this.lastUnlogged(moment);
    if (lastLost > this.revAt(position)) throw this.lost(position, lastLost);
  }

  /** The head knows of revisions whose lines are lost from the end of the log, and when the last of them was made. */
  private lastUnlogged({ time }: Moment): number {
    const { stored, segments, openedAt } = this.history;
    const head = stored.head(this.file);
    if (!head) return 0;
    const made = Date.parse(head.event.timestamp);
    if (made >= openedAt && segments.hasGrown()) return 0;
    return time !== undefined && time < made ? head.rev - 1 : head.rev;
  }

  private onlyPositionOf(rev: number): number {
    const position = this.track.findBack(({ rank }) => rank === rev);
    const entry = this.track.at(position);
    if (!entry) throw new UnknownHistory(`The log has no revision ${rev} of ${this.file}.`);
    const other = this.track.at(this.track.findBack(({ rank, content }) => rank === rev && content !== entry.content));
    if (!other) return position;
    throw new UnknownHistory(
      `${this.file} has two different revisions ${rev}, of ${instantText(other.time)} and ${instantText(entry.time)}: ` +
        "it was put back to an older copy, with its head. Ask by time.",
    );
  }

  private lost(position: number, lastLost: number): UnknownHistory {
    const [known, next] = [this.track.at(position), this.track.at(position + 1)];
    const lacks = this.lackText(position, lastLost);
    if (!known && next) {
      const start = `revision ${next.rank} (${instantText(next.time)})`;
      return new UnknownHistory(`The history of ${this.file} begins at ${start}. Before that it is unknown: ${lacks}.`);
    }
    const from = known ? ` after revision ${known.rank} (${instantText(known.time)})` : "";
    const until = next ? ` until revision ${next.rank} (${instantText(next.time)})` : "";
    return new UnknownHistory(`${this.file} is unknown${from}${until}: ${lacks}.`);
  }
}
