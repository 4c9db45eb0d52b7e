// The usual spellings of a time, read straight from bytes. NaN leaves the matter to `parseTime`.
import { startOfDay } from "../dialect/parse-time.js";
import { COLON, DOT, MINUS, PLUS, QUOTE, SPACE, ZERO } from "../records/ascii.js";

const [T, Z] = [0x54, 0x5a];
const FRACTION_SCALES = [100, 10, 1];

export class TimeReader {
  /** Some time that it read had no zone. */
  sawZoneless = false;
  private readonly words: DataView;
  /** The text `2026-03-01T03:00` of the last time, as four words, and its value. Most events share it with the one before. */
  private readonly minuteText = new Int32Array(4);
  private minute = NaN;
  /** What `fraction` last read. */
  private ms = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.words = new DataView(bytes.buffer, bytes.byteOffset);
  }

  /** `start` and `end` are those of a JSON value. */
  read(start: number, end: number): number {
    const { bytes } = this;
    if (bytes[start] !== QUOTE) return this.epoch(start, end);
    return bytes[start + 5] === MINUS ? this.iso(start + 1, end - 1) : this.epoch(start + 1, end - 1);
  }

  private iso(at: number, end: number): number {
    const { bytes } = this;
    const second = this.pair(at + 17);
    if (end - at < 19 || bytes[at + 16] !== COLON || second < 0 || second > 59) return NaN;
    if (!this.isSameMinute(at)) this.minute = this.readMinute(at);
    const zone = this.fraction(at + 19);
    const time = this.minute + second * 1000 + this.ms;
    if (zone === end - 1 && bytes[zone] === Z) return time;
    if (zone === end) {
      this.sawZoneless ||= !Number.isNaN(time);
      return time;
    }
    const sign = bytes[zone] === PLUS ? -1 : bytes[zone] === MINUS ? 1 : NaN;
    const hours = this.pair(zone + 1);
    const minutes = this.pair(zone + 4);
    if (zone !== end - 6 || bytes[zone + 3] !== COLON || (hours | minutes) < 0) return NaN;
    return time + sign * (hours * 60 + minutes) * 60_000;
  }

  private isSameMinute(at: number): boolean {
    for (let word = 0; word < 4; word++) {
      if (this.words.getInt32(at + word * 4, true) !== this.minuteText[word]) return false;
    }
    return true;
  }

  private readMinute(at: number): number {
    const { bytes } = this;
    for (let word = 0; word < 4; word++) this.minuteText[word] = this.words.getInt32(at + word * 4, true);
    if (bytes[at + 7] !== MINUS || (bytes[at + 10] !== T && bytes[at + 10] !== SPACE) || bytes[at + 13] !== COLON)
      return NaN;
    const century = this.pair(at);
    const year = this.pair(at + 2);
    const month = this.pair(at + 5);
    const day = this.pair(at + 8);
    const hour = this.pair(at + 11);
    const minute = this.pair(at + 14);
    if ((century | year | month | day | hour | minute) < 0 || hour > 23 || minute > 59) return NaN;
    return startOfDay(century * 100 + year, month, day) + (hour * 60 + minute) * 60_000;
  }

  private epoch(start: number, end: number): number {
    let at = start;
    let leading = 0;
    for (let digit = this.digit(at); digit >= 0; digit = this.digit(++at)) {
      if (at - start < 13) leading = leading * 10 + digit;
    }
    const digits = at - start;
    if (this.bytes[start] === ZERO) return NaN;
    if (at === end && (digits === 13 || digits === 16 || digits === 19)) return leading;
    if (digits !== 10 || this.fraction(at) !== end) return NaN;
    // As a double, such a fraction may round up to the next millisecond.
    const isNearlyNext = end - at > 6 && this.pair(at + 4) === 99;
    return isNearlyNext ? NaN : leading * 1000 + this.ms;
  }

  /** Reads `.digits` if it is there, and gives the position after it. */
  private fraction(dot: number): number {
    this.ms = 0;
    if (this.bytes[dot] !== DOT || this.digit(dot + 1) < 0) return dot;
    let at = dot + 1;
    for (let digit = this.digit(at); digit >= 0; digit = this.digit(++at)) {
      if (at - dot <= 3) this.ms += digit * FRACTION_SCALES[at - dot - 1]!;
    }
    return at;
  }

  /** Negative if it is not one. */
  private digit(at: number): number {
    const digit = this.bytes[at]! - ZERO;
    return digit > 9 ? -1 : digit;
  }

  private pair(at: number): number {
    const tens = this.digit(at);
    const ones = this.digit(at + 1);
    return (tens | ones) < 0 ? -1 : tens * 10 + ones;
  }
}
