import { countWhile } from "../../../log/bisection.js";
import { type Entry, packEntries } from "./entry.js";
import type { IndexFile, SavedTrack } from "./index-file.js";

/** A point in history: just after the event at a place, or an instant. */
export type Moment = { place: number; time: number | undefined } | { place?: undefined; time: number };

/** Events in order, each once: first those in the index's file, and then those that are only in memory. */
export class Track {
  /** One rank has two contents, as after heads were restored from a backup. Only the order of lines is left to go by. */
  isRewound: boolean;
  private savedCount: number;
  private recent: Entry[] = [];
  private added: Entry[] = [];

  constructor(
    private readonly file?: IndexFile,
    private readonly saved?: SavedTrack,
  ) {
    this.savedCount = saved?.count ?? 0;
    this.isRewound = saved?.isRewound ?? false;
  }

  get length(): number {
    return this.savedCount + this.recent.length;
  }

  at(position: number): Entry | undefined {
    if (position < 0) return undefined;
    return position < this.savedCount
      ? this.file!.entry(this.saved!.first + position)
      : this.recent[position - this.savedCount];
  }

  /** How many entries at the start pass a test that, once failed, stays failed. */
  countWhile(passes: (entry: Entry) => boolean): number {
    return countWhile(this.length, (position) => passes(this.at(position)!));
  }

  /** The position of the last entry that had happened by then; -1 if none had. */
  positionAt(moment: Moment): number {
    const { place, time } = moment;
    return this.countWhile((entry) => (place === undefined ? entry.byTime <= time : entry.byPlace <= place)) - 1;
  }

  /** The nearest position from `from` down whose entry passes; -1 if none does. */
  findBack(passes: (entry: Entry) => boolean, from: number = this.length - 1): number {
    let position = from;
    while (position >= 0 && !passes(this.at(position)!)) position--;
    return position;
  }

  /** It counts from the next `settle` on. */
  add(entry: Entry): void {
    this.added.push(entry);
  }

  /** Sorts what was added into the end of the track, as far back as it reaches. */
  settle(): void {
    const { added } = this;
    if (added.length === 0) return;
    this.added = [];
    const leastRank = added.reduce((least, { rank }) => Math.min(least, rank), Infinity);
    const leastTime = added.reduce((least, { time }) => Math.min(least, time), Infinity);
    const untouched = this.countWhile(({ rank, byTime }) => !this.isRewound && rank < leastRank && byTime <= leastTime);
    let entries = eachOnce([...this.takeFrom(untouched), ...added].sort((a, b) => a.rank - b.rank || byPlace(a, b)));
    const clashes = ({ rank, content }: Entry, index: number): boolean =>
      rank === entries[index + 1]?.rank && content !== entries[index + 1]?.content;
    this.isRewound ||= entries.some(clashes);
    if (this.isRewound) entries = [...this.takeFrom(0), ...entries].sort(byPlace);

    let [place, time] = [Infinity, Infinity];
    for (const entry of entries.toReversed()) {
      entry.byPlace = place = Math.min(place, entry.place);
      entry.byTime = time = Math.min(time, entry.time);
    }
    this.recent = this.recent.concat(entries);
  }

  /** All its entries, as the index's file holds them. */
  *packed(): Generator<Float64Array> {
    if (this.savedCount > 0) yield* this.file!.packed(this.saved!.first, this.savedCount);
    if (this.recent.length > 0) yield packEntries(this.recent);
  }

  private takeFrom(position: number): Entry[] {
    const taken = Array.from({ length: this.length - position }, (_, index) => this.at(position + index)!);
    this.savedCount = Math.min(this.savedCount, position);
    this.recent.length = position - this.savedCount;
    return taken;
  }
}

function byPlace(a: Entry, b: Entry): number {
  return a.place - b.place;
}

function eachOnce(entries: Entry[]): Entry[] {
  const seen = new Set<number>();
  return entries.filter(({ id }) => seen.size < seen.add(id).size);
}
