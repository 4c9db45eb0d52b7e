import { countOf } from "../../base/quantities.js";
import { decodeText } from "../../base/decode-text.js";
import { orNothing } from "../../base/or-nothing.js";
import { NEWLINE } from "../../log/records/ascii.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { MAX_RECORDS_BYTES } from "../../runtime/typescript/limits.js";
import { isUtf16 } from "../../runtime/typescript/text-encoding.js";
import { isUnchangedSince } from "./file-at.js";
import type { History } from "./history.js";
import { type Entry, shortHash } from "./index/entry.js";
import type { Moment, Track } from "./index/track.js";
import type { Append } from "./logged-event.js";
import { UnknownHistory } from "./unknown-history.js";

export interface StoredRecord {
  offset: number;
  line: number;
  text: string;
  /** Its append, if the log has one for these very bytes. */
  entry?: Entry;
}

/**
 * An append-only file, whose revision N is its first N records. The log holds only their places and hashes, so the
 * past is read from the file and checked against those.
 */
export class RecordHistory {
  readonly track: Track;
  readonly records: StoredRecord[];
  /** The logged appends that the file no longer holds. */
  readonly lost: Entry[] = [];
  /** The lines that hold something other than a record. */
  readonly skippedLines: number[] = [];

  constructor(
    readonly history: History,
    readonly file: string,
  ) {
    this.track = history.index.track("append", file);
    const saved = history.stored.content(file, MAX_RECORDS_BYTES) ?? Buffer.alloc(0);
    const content = isUtf16(saved) ? Buffer.from(decodeText(saved)) : saved;
    this.records = recordsIn(content, Infinity, (line) => this.skippedLines.push(line));
    const byOffset = new Map(this.records.map((record) => [record.offset, record]));
    for (let position = 0; position < this.track.length; position++) {
      const entry = this.track.at(position)!;
      const record = byOffset.get(entry.rank);
      if (record && shortHash(contentHash(record.text)) === entry.content) record.entry = entry;
      else this.lost.push(entry);
    }
  }

  appendOf({ entry }: StoredRecord): Append | undefined {
    return entry && (this.history.eventOf(entry) as Append);
  }

  first(count: number): StoredRecord[] {
    const records = this.records.slice(0, count);
    const end = records.length < count ? Infinity : (records.at(-1)?.offset ?? -1);
    this.requireIntact(({ rank }) => rank <= end);
    if (records.length === count) return records;
    throw new UnknownHistory(`${this.file} has no revision ${count}. It holds ${countOf(records.length, "record")}.`);
  }

  at(moment: Moment): StoredRecord[] {
    const last = this.track.at(this.track.positionAt(moment));
    this.requireIntact(({ byPlace }) => last !== undefined && byPlace <= last.byPlace);
    const count = last ? this.records.findLastIndex(({ offset }) => offset <= last.rank) + 1 : 0;
    const next = this.records[count];
    if (!next || next.entry || (last && last.place === moment.place)) return this.records.slice(0, count);
    if (isUnchangedSince(this, moment)) return this.records;
    if (this.lost.some(({ rank }) => rank === next.offset)) return this.records.slice(0, count);
    throw new UnknownHistory(
      `${this.file} is unknown after its first ${countOf(count, "record")}: the log does not say when line ${next.line} was added.${this.history.expiryHint()}`,
    );
  }

  private requireIntact(matters: (entry: Entry) => boolean): void {
    const lost = this.lost.find(matters);
    if (lost) throw new UnknownHistory(lostRecordText(this.file, lost));
  }
}

export function lostRecordText(file: string, { rank }: Entry): string {
  return `${file} is unknown from byte ${rank} on: the record that was appended there has been changed or removed.`;
}

/** The lines that parse. The others are what killed writers left, which readers skip too. */
export function recordsIn(content: Buffer, limit: number, onSkipped?: (line: number) => void): StoredRecord[] {
  const records: StoredRecord[] = [];
  for (let offset = 0, line = 1; offset < content.length && records.length < limit; line++) {
    const newline = content.indexOf(NEWLINE, offset);
    const end = newline < 0 ? content.length : newline;
    const text = content.toString("utf8", offset, end).trim();
    if (orNothing((): unknown => JSON.parse(text)) !== undefined) records.push({ offset, line, text });
    else if (text !== "") onSkipped?.(line);
    offset = end + 1;
  }
  return records;
}
