import { Refusal } from "../../base/refusal.js";
import { type Entry, shortHash } from "./index/entry.js";
import { HistoryIndex } from "./index/history-index.js";
import { type HistoryEvent, historyEventOf } from "./logged-event.js";
import { Segments } from "./segments.js";
import { StoredFiles } from "./stored-files.js";
import { instantText } from "./unknown-history.js";

export interface HistorySource {
  root: string;
  logFile: string;
}

/** A fleet's history as it was when opened. Opening is cheap once the log is indexed, so open it for each question. */
export class History implements Disposable {
  readonly stored: StoredFiles;

  private constructor(
    readonly source: HistorySource,
    readonly segments: Segments,
    readonly index: HistoryIndex,
    readonly openedAt: number,
  ) {
    this.stored = new StoredFiles(source.root);
  }

  /** `afresh` reads the whole log again, whatever the cache holds. */
  static async open(source: HistorySource, afresh = false): Promise<History> {
    const openedAt = Date.now();
    const segments = await Segments.open(source.logFile, source.root);
    try {
      return new History(source, segments, new HistoryIndex(segments, source.logFile, afresh), openedAt);
    } catch (error) {
      segments[Symbol.dispose]();
      throw error;
    }
  }

  eventOf(entry: Entry): HistoryEvent {
    const event = historyEventOf(this.segments.read(entry.place, entry.length));
    if (event && shortHash(event.id) === entry.id) return event;
    this.index.discard();
    throw new Refusal(`${this.source.logFile} has been edited since it was indexed. Try again, which reads it anew.`);
  }

  /** A sentence to add where something is not in the log, if a compaction may have dropped it. */
  expiryHint(): string {
    const steps = this.index.track("step");
    if (steps.length === 0 || !this.eventOf(steps.at(0)!).isSnapshot) return "";
    const kept = steps.at(steps.countWhile((entry) => this.eventOf(entry).isSnapshot));
    return ` ${kept ? `The events before ${instantText(kept.time)}` : "Its events"} have expired.`;
  }

  [Symbol.dispose](): void {
    this.index[Symbol.dispose]();
    this.segments[Symbol.dispose]();
  }
}
