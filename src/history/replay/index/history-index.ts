import { rmSync } from "node:fs";
import { orNothing } from "../../../base/or-nothing.js";
import { cacheEntry } from "../../../log/cache-entries.js";
import { type HistoryEvent, historyEventOf } from "../logged-event.js";
import type { PlacedRow, Segments } from "../segments.js";
import { type Entry, shortHash } from "./entry.js";
import { IndexFile, type SavedTrack } from "./index-file.js";
import { Track } from "./track.js";

const FORMAT = "history-1";
/** Less than this at the end of the log is quicker to read each time than to save. */
const UNSAVED_BYTES = 128 << 10;
/** A long log is indexed in stretches of this many events, which bounds the memory. */
const UNSAVED_EVENTS = 200_000;
/** A line that was appended twice follows its twin closely. */
const RECENT_STEPS = 256;
const NO_NAME = -1;

/** `revision` and `append` have a track for each file. `step` holds every event, and `lifecycle` the starts and ends. */
type TrackKind = "revision" | "append" | "lifecycle" | "step";

/** Where in the log each event of history is. It lives in the cache, and holds no value. */
export class HistoryIndex implements Disposable {
  private readonly path: string;
  private file?: IndexFile;
  private tracks = new Map<string, Track>();
  private names: string[] = [];
  private numbers = new Map<string, number>();
  private reached = 0;

  /** `afresh` trusts nothing that was saved. */
  constructor(
    private readonly segments: Segments,
    log: string,
    afresh: boolean,
  ) {
    this.path = cacheEntry([FORMAT, log], "index");
    const saved = afresh ? undefined : IndexFile.open(this.path);
    if (saved && segments.continues(saved.footer.marks)) this.adopt(saved);
    else saved?.[Symbol.dispose]();
    this.catchUp();
  }

  track(kind: TrackKind, file = ""): Track {
    return this.tracks.get(`${kind} ${file}`) ?? new Track();
  }

  files(kind: "revision" | "append"): string[] {
    return [...this.tracks.keys()].filter((key) => key.startsWith(kind)).map((key) => key.slice(kind.length + 1));
  }

  /** The number by which entries know a piece or a run. NaN, which equals no number, if none has that name. */
  numberOf(name: string | null): number {
    return name === null ? NO_NAME : (this.numbers.get(name) ?? NaN);
  }

  nameOf(number: number): string | undefined {
    return this.names[number];
  }

  /** For a log that turns out to have been edited in place. */
  discard(): void {
    orNothing(() => rmSync(this.path));
  }

  [Symbol.dispose](): void {
    this.file?.[Symbol.dispose]();
  }

  private catchUp(): void {
    const from = this.reached;
    let steps: Set<number> | undefined;
    let unsaved = 0;
    for (const row of this.segments.rows(from)) {
      this.reached = row.place + row.length;
      const event = historyEventOf(row.text);
      if (!event) continue;
      steps ??= this.recentSteps();
      this.add(event, row, steps);
      if (++unsaved % UNSAVED_EVENTS !== 0) continue;
      this.save();
      steps = undefined;
    }
    if (this.reached - from > UNSAVED_BYTES) this.save();
    else for (const track of this.tracks.values()) track.settle();
  }

  private add(event: HistoryEvent, { place, length }: PlacedRow, steps: Set<number>): void {
    const time = event.time ?? Infinity;
    const entry: Entry = {
      rank: place,
      place,
      length,
      id: shortHash(event.id),
      content: 0,
      piece: this.numbered("piece" in event ? event.piece : null),
      run: this.numbered(event.run ?? null),
      time,
      byPlace: place,
      byTime: time,
    };
    if (steps.has(entry.id)) return;
    steps.add(entry.id);
    this.addTo("step ", entry);
    if (event.kind === "revision") {
      this.addTo(`revision ${event.file}`, { ...entry, rank: event.rev, content: shortHash(event.after) });
    } else if (event.kind === "append") {
      this.addTo(`append ${event.file}`, { ...entry, rank: event.offset, content: shortHash(event.hash) });
    } else this.addTo("lifecycle ", { ...entry });
  }

  private addTo(key: string, entry: Entry): void {
    const track = this.tracks.get(key) ?? new Track();
    this.tracks.set(key, track);
    track.add(entry);
  }

  private numbered(name: string | null): number {
    if (name !== null && !this.numbers.has(name)) this.numbers.set(name, this.names.push(name) - 1);
    return this.numberOf(name);
  }

  private recentSteps(): Set<number> {
    const steps = this.track("step");
    const count = Math.min(steps.length, RECENT_STEPS);
    return new Set(Array.from({ length: count }, (_, back) => steps.at(steps.length - 1 - back)!.id));
  }

  private save(): void {
    const tracks: SavedTrack[] = [];
    let first = 0;
    for (const [key, track] of this.tracks) {
      track.settle();
      tracks.push({ key, first, count: track.length, isRewound: track.isRewound });
      first += track.length;
    }
    const footer = { marks: this.segments.marks(), reached: this.reached, names: this.names, tracks };
    const saved = IndexFile.save(this.path, footer, this.packed());
    if (saved) this.adopt(saved);
  }

  private *packed(): Generator<Float64Array> {
    for (const track of this.tracks.values()) yield* track.packed();
  }

  private adopt(file: IndexFile): void {
    const { tracks, names, reached } = file.footer;
    this.file?.[Symbol.dispose]();
    this.file = file;
    this.tracks = new Map(tracks.map((saved) => [saved.key, new Track(file, saved)]));
    this.names = names;
    this.numbers = new Map(names.map((name, number) => [name, number]));
    this.reached = reached;
  }
}
