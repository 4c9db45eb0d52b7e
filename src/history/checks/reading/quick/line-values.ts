import * as ascii from "../../../../log/records/ascii.js";
import { parseJson } from "../../../../log/records/parse-json.js";
import { SLACK_BYTES, viewOf } from "../../byte-words.js";
import { hashBytes } from "../../hash-text.js";
import { MAX_TEXT_LENGTH } from "../event-fields.js";
import { internedText } from "./interned-text.js";

/** Two values of one kind are read in the same way, unless their field is one whose value decides. */
export const Kind = {
  null: 0,
  true: 1,
  false: 2,
  empty: 3,
  /** A short string with no escape, which stands in a step as it is. */
  name: 4,
  /** A name in brackets, such as `(external)`. */
  aside: 5,
  prose: 6,
  /** A whole number that prints as it is written. */
  count: 7,
  number: 8,
  array: 9,
  object: 10,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export const MAX_VALUES = 128;
const MAX_NESTING = 32;
const MAX_COUNT_DIGITS = 15;
const OPEN_PARENTHESIS = 0x28;
const [NULL, TRUE, ALSE] = ["null", "true", "alse"].map((word) => Buffer.from(word).readInt32LE());
const NO_BYTES = Buffer.alloc(SLACK_BYTES).subarray(0, 0);

/** Where the values of one line lie in a window of the log. A value is decoded only when it is asked for. */
export class LineValues {
  bytes: Buffer = NO_BYTES;
  view = viewOf(NO_BYTES);
  readonly starts = new Int32Array(MAX_VALUES);
  readonly ends = new Int32Array(MAX_VALUES);
  /** Of the value that was last skipped. */
  kind: Kind = Kind.null;

  /** `SLACK_BYTES` after the window are overwritten with zeros, at which every scan stops. */
  attach(window: Buffer = NO_BYTES): void {
    this.bytes = window;
    this.view = viewOf(window);
    this.view.setFloat64(window.length, 0);
  }

  /** Just past the JSON value that begins at `at`, or -1 if none that keeps to one line does. */
  skip(at: number, depth = 0): number {
    const first = this.view.getUint8(at);
    if (first === ascii.QUOTE) return this.skipString(at);
    if (first === ascii.OPEN_BRACE || first === ascii.OPEN_BRACKET) return this.skipContainer(at, depth);
    return first <= ascii.ZERO + 9 ? this.skipNumber(at) : this.skipWord(at);
  }

  /** As it is written. */
  json(index: number): string {
    return this.bytes.toString("utf8", this.starts[index], this.ends[index]);
  }

  value(index: number, kind: Kind): unknown {
    if (kind === Kind.count) return this.count(index);
    return kind === Kind.name ? this.name(index) : parseJson(this.json(index));
  }

  /** Of a name, an aside or a count. */
  name(index: number): string {
    const quotes = this.quotesOf(index);
    return internedText(this.bytes, this.view, this.starts[index]! + quotes, this.ends[index]! - quotes);
  }

  /** What `hashText` gives for that. */
  hash(index: number): number {
    const quotes = this.quotesOf(index);
    return hashBytes(this.view, this.starts[index]! + quotes, this.ends[index]! - quotes);
  }

  nameBytes(index: number): number {
    return this.ends[index]! - this.starts[index]! - 2 * this.quotesOf(index);
  }

  count(index: number): number {
    return this.digits(this.starts[index]!, this.ends[index]!);
  }

  /** NaN unless all are digits. */
  digits(start: number, end: number): number {
    let number = 0;
    for (let at = start; at < end; at++) {
      const digit = this.view.getUint8(at) - ascii.ZERO;
      if (digit < 0 || digit > 9) return NaN;
      number = number * 10 + digit;
    }
    return number;
  }

  skipDigits(from: number): number {
    let at = from;
    while ((this.view.getUint8(at) - ascii.ZERO) >>> 0 <= 9) at++;
    return at;
  }

  private quotesOf(index: number): number {
    return this.view.getUint8(this.starts[index]!) === ascii.QUOTE ? 1 : 0;
  }

  private skipString(start: number): number {
    const { view } = this;
    let isEscaped = false;
    for (let at = start + 1; ;) {
      // Marks the first quote, backslash or control character among four bytes.
      const word = view.getInt32(at, true);
      const quotes = word ^ 0x22222222;
      const slashes = word ^ 0x5c5c5c5c;
      const marks = ((quotes - 0x01010101) | (slashes - 0x01010101) | (word - 0x20202020)) & ~word & 0x80808080;
      if (marks === 0) {
        at += 4;
        continue;
      }
      at += (31 - Math.clz32(marks & -marks)) >> 3;
      const byte = view.getUint8(at);
      if (byte === ascii.QUOTE) {
        const length = at - start - 1;
        if (isEscaped || length > MAX_TEXT_LENGTH) this.kind = Kind.prose;
        else if (length === 0) this.kind = Kind.empty;
        else this.kind = view.getUint8(start + 1) === OPEN_PARENTHESIS ? Kind.aside : Kind.name;
        return at + 1;
      }
      if (byte !== ascii.BACKSLASH || !this.isEscape(at + 1)) return -1;
      isEscaped = true;
      at += 2;
    }
  }

  private isEscape(at: number): boolean {
    const { view } = this;
    const letter = String.fromCharCode(view.getUint8(at));
    if (letter !== "u") return '"\\/bfnrt'.includes(letter);
    for (let digit = at + 1; digit <= at + 4; digit++) {
      const byte = view.getUint8(digit);
      if (!ascii.isDigit(byte) && ((byte | 0x20) - 0x61) >>> 0 > 5) return false;
    }
    return true;
  }

  private skipNumber(start: number): number {
    const { view } = this;
    const first = view.getUint8(start) === ascii.MINUS ? start + 1 : start;
    const whole = this.skipDigits(first);
    if (whole === first || (whole > first + 1 && view.getUint8(first) === ascii.ZERO)) return -1;
    let at = whole;
    if (view.getUint8(at) === ascii.DOT && (at = this.skipDigits(at + 1)) === whole + 1) return -1;
    if ((view.getUint8(at) | 0x20) === 0x65) {
      const sign = view.getUint8(++at);
      const exponent = sign === ascii.PLUS || sign === ascii.MINUS ? at + 1 : at;
      if ((at = this.skipDigits(exponent)) === exponent) return -1;
    }
    const isLong = whole - first > MAX_COUNT_DIGITS;
    // An integer too long to be exact is read as a string.
    if (at === whole && isLong) this.kind = Kind.prose;
    else this.kind = at === whole && first === start ? Kind.count : Kind.number;
    return at;
  }

  private skipWord(at: number): number {
    const word = this.view.getInt32(at, true);
    this.kind = word === NULL ? Kind.null : word === TRUE ? Kind.true : Kind.false;
    if (this.kind !== Kind.false) return at + 4;
    return (word & 0xff) === 0x66 && this.view.getInt32(at + 1, true) === ALSE ? at + 5 : -1;
  }

  private skipContainer(start: number, depth: number): number {
    const { bytes } = this;
    const isObject = bytes[start] === ascii.OPEN_BRACE;
    const closing = isObject ? ascii.CLOSE_BRACE : ascii.CLOSE_BRACKET;
    if (depth > MAX_NESTING) return -1;
    let at = ascii.skipBlanks(bytes, start + 1);
    for (let hasMore = bytes[at] !== closing; hasMore;) {
      if (isObject && (at = this.skipKey(at)) < 0) return -1;
      if ((at = this.skip(at, depth + 1)) < 0) return -1;
      at = ascii.skipBlanks(bytes, at);
      hasMore = bytes[at] === ascii.COMMA;
      if (hasMore) at = ascii.skipBlanks(bytes, at + 1);
    }
    this.kind = isObject ? Kind.object : Kind.array;
    return bytes[at] === closing ? at + 1 : -1;
  }

  /** To the value of the member that begins at `start`. */
  skipKey(start: number): number {
    const { bytes } = this;
    const end = bytes[start] === ascii.QUOTE ? this.skipString(start) : -1;
    const colon = ascii.skipBlanks(bytes, end);
    return end >= 0 && bytes[colon] === ascii.COLON ? ascii.skipBlanks(bytes, colon + 1) : -1;
  }
}
