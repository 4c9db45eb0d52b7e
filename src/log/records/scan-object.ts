import { MAX_DEPTH } from "../limits.js";
import * as ascii from "./ascii.js";

export interface ObjectScan {
  outcome: "whole" | "broken" | "too-deep";
  /** Just past a whole object, else the first byte that does not fit, which is `bytes.length` if they ran out. */
  end: number;
  /** The start of a nested object that closed right before the break. It may be a record glued to a stump. */
  lastNested?: number;
  /** The starts of the nested objects that were open at the break, outermost first. Each may be a second stump. */
  openNested?: number[];
}

/** Python's `json` writes the last three. */
const WORDS = ["true", "false", "null", "NaN", "Infinity", "-Infinity"].map((word) => Buffer.from(word));
const ESCAPES = new Set(Buffer.from('"\\/bfnrt'));
const HEX_DIGITS = new Set(Buffer.from("0123456789abcdefABCDEF"));

/**
 * Checks the JSON object that opens at `start`. It may span lines, but a `{` in the first column always begins another
 * record: a line cut after `"data":` must not swallow the next one, and a file can be divided there.
 */
export function scanObject(bytes: Uint8Array, start: number): ObjectScan {
  const scanner = new Scanner(bytes, start);
  if (scanner.container(1)) return { outcome: "whole", end: scanner.at };
  const { tooDeep, at, lastNested, openNested } = scanner;
  return { outcome: tooDeep ? "too-deep" : "broken", end: at, lastNested, openNested: openNested.reverse() };
}

/** Each method steps over one thing, or returns false with `at` on the byte that does not fit. */
class Scanner {
  tooDeep = false;
  lastNested: number | undefined;
  readonly openNested: number[] = [];

  constructor(
    private readonly bytes: Uint8Array,
    public at: number,
  ) {}

  container(depth: number): boolean {
    this.tooDeep = depth > MAX_DEPTH;
    if (this.tooDeep) return false;
    const start = this.at++;
    const isObject = this.bytes[start] === ascii.OPEN_BRACE;
    const close = isObject ? ascii.CLOSE_BRACE : ascii.CLOSE_BRACKET;
    if (this.take(close)) return true;
    do {
      this.lastNested = undefined;
      if (isObject && !(this.peek() === ascii.QUOTE && this.string() && this.take(ascii.COLON))) return false;
      if (!this.value(depth)) return false;
    } while (this.take(ascii.COMMA));
    if (!this.take(close)) return false;
    this.lastNested = isObject ? start : undefined;
    return true;
  }

  private value(depth: number): boolean {
    const first = this.peek();
    if (first === ascii.QUOTE) return this.string();
    if (first === ascii.OPEN_BRACE) return this.bytes[this.at - 1] !== ascii.NEWLINE && this.nestedObject(depth + 1);
    if (first === ascii.OPEN_BRACKET) return this.container(depth + 1);
    const firstDigit = first === ascii.MINUS ? this.at + 1 : this.at;
    if (!ascii.isDigit(this.bytes[firstDigit])) return this.word();
    this.at = firstDigit;
    return this.number();
  }

  private nestedObject(depth: number): boolean {
    const start = this.at;
    const isWhole = this.container(depth);
    if (!isWhole) this.openNested.push(start);
    return isWhole;
  }

  private string(): boolean {
    const { bytes } = this;
    for (this.at++; this.at < bytes.length; this.at++) {
      const byte = bytes[this.at]!;
      if (byte === ascii.QUOTE) return this.take(ascii.QUOTE);
      if (byte < ascii.SPACE || (byte === ascii.BACKSLASH && !this.escape())) return false;
    }
    return false;
  }

  /** Stops on the escape's last byte. */
  private escape(): boolean {
    const letter = this.bytes[++this.at] ?? 0;
    if (letter !== "u".charCodeAt(0)) return ESCAPES.has(letter);
    for (let digit = 0; digit < 4; digit++) if (!HEX_DIGITS.has(this.bytes[++this.at] ?? 0)) return false;
    return true;
  }

  private number(): boolean {
    if (this.bytes[this.at] === ascii.ZERO) this.at++;
    else this.digits();
    if (this.bytes[this.at] === ascii.DOT) {
      this.at++;
      if (!this.digits()) return false;
    }
    if (((this.bytes[this.at] ?? 0) | 0x20) !== "e".charCodeAt(0)) return true;
    const sign = this.bytes[++this.at];
    if (sign === ascii.PLUS || sign === ascii.MINUS) this.at++;
    return this.digits();
  }

  private digits(): boolean {
    const start = this.at;
    while (ascii.isDigit(this.bytes[this.at])) this.at++;
    return this.at > start;
  }

  private word(): boolean {
    const word = WORDS.find((candidate) => candidate[0] === this.bytes[this.at]);
    if (!word) return false;
    for (const letter of word) {
      if (this.bytes[this.at] !== letter) return false;
      this.at++;
    }
    return true;
  }

  private peek(): number | undefined {
    while (ascii.isBlank(this.bytes[this.at]) || this.bytes[this.at] === ascii.NEWLINE) this.at++;
    return this.bytes[this.at];
  }

  private take(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }
}
