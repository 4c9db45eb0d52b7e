import { isUnsafeInteger, UNSAFE_INTEGER } from "./plain-json.js";
import type { Path } from "./problem.js";

export interface TextFault {
  offset: number;
  reason: string;
}

const SPACE = /[ \t\r\n]*/y;
// eslint-disable-next-line no-control-regex -- JSON forbids these inside a string
const PLAIN_CHARACTERS = /[^"\\\u0000-\u001f]*/y;
const ESCAPE = /\\(["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const NUMBER = /-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const LITERAL = /true|false|null/y;
const NOT_A_NUMBER = /-?(NaN|Infinity)/y;

/** The first place at which a text is not JSON, or is JSON that parsing would quietly change. */
export function firstFault(text: string, maxDepth: number): TextFault | undefined {
  const scanner = new Scanner(text, maxDepth, []);
  try {
    scanner.document();
    return undefined;
  } catch (error) {
    if (error instanceof Fault) return { offset: scanner.at, reason: error.message };
    throw error;
  }
}

/** Where the value at `path` begins in sound JSON; or, if there is none, the nearest value around it. */
export function offsetOfPath(text: string, path: Path): number {
  const scanner = new Scanner(text, Infinity, path);
  scanner.document();
  return scanner.nearest;
}

class Fault extends Error {}

class Scanner {
  at = 0;
  nearest = 0;
  private readonly text: string;
  private readonly maxDepth: number;
  private readonly sought: Path;

  constructor(text: string, maxDepth: number, sought: Path) {
    this.text = text;
    this.maxDepth = maxDepth;
    this.sought = sought;
  }

  document(): void {
    this.skip(SPACE);
    if (this.at === this.text.length) throw new Fault("The file is empty, where JSON was expected");
    this.value(0, true);
    if (this.at < this.text.length) throw new Fault("There is more text after the JSON value");
  }

  /** Each of these methods starts at its first character, and ends past any space that follows. */
  private value(depth: number, onPath: boolean): void {
    if (onPath) this.nearest = this.at;
    const first = this.text[this.at];
    if (first === "{" || first === "[") {
      if (depth >= this.maxDepth) throw new Fault(`The JSON is nested more than ${this.maxDepth} levels deep`);
      this.members(first === "{" ? "}" : "]", depth, onPath);
    } else if (first === '"') this.string();
    else if (!this.skip(LITERAL)) this.number();
    this.skip(SPACE);
  }

  private members(closer: string, depth: number, onPath: boolean): void {
    this.at++;
    this.skip(SPACE);
    if (this.take(closer)) return;
    const keys = closer === "}" ? new Set<string>() : undefined;
    let index = 0;
    do {
      const step = keys ? this.key(keys) : index++;
      this.value(depth + 1, onPath && this.sought[depth] === step);
    } while (this.take(","));
    if (!this.take(closer)) throw this.expected(`"," or "${closer}"`);
  }

  private key(seen: Set<string>): string {
    const start = this.at;
    if (this.text[start] !== '"') throw this.expected("a key in double quotes");
    this.string();
    const written = this.text.slice(start, this.at);
    const key = written.includes("\\") ? (JSON.parse(written) as string) : written.slice(1, -1);
    if (seen.has(key)) throw this.faultAt(start, `The key ${written} appears twice, so one value would be lost`);
    seen.add(key);
    this.skip(SPACE);
    if (!this.take(":")) throw this.expected('":"');
    return key;
  }

  private string(): void {
    this.at++;
    do this.skip(PLAIN_CHARACTERS);
    while (this.skip(ESCAPE));
    if (this.text[this.at] === "\\") throw new Fault("This is not an escape that JSON has");
    if (this.text[this.at] !== '"') throw this.expected("the string's closing quote");
    this.at++;
  }

  private number(): void {
    const start = this.at;
    if (this.skip(NOT_A_NUMBER)) throw this.faultAt(start, "JSON has no NaN or Infinity");
    if (!this.skip(NUMBER)) throw this.expected("a value");
    const written = this.text.slice(start, this.at);
    const value = Number(written);
    if (isUnsafeInteger(value) || (!Number.isSafeInteger(value) && /^-?\d+$/.test(written))) {
      throw this.faultAt(start, `This ${UNSAFE_INTEGER}`);
    }
    if (!Number.isFinite(value) || (value === 0 && /^[^eE]*[1-9]/.test(written))) {
      throw this.faultAt(start, "This number is outside the range of a double. Store it as a string");
    }
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private take(character: string): boolean {
    if (this.text[this.at] !== character) return false;
    this.at++;
    this.skip(SPACE);
    return true;
  }

  private expected(what: string): Fault {
    if (this.at >= this.text.length) return new Fault(`The JSON ends where ${what} was expected`);
    return new Fault(this.text[this.at] === "/" ? "JSON has no comments" : `Expected ${what}`);
  }

  private faultAt(offset: number, reason: string): Fault {
    this.at = offset;
    return new Fault(reason);
  }
}
