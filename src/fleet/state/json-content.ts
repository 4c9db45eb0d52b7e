import { readFileSync } from "node:fs";
import { visit } from "jsonc-parser";
import { decodeText } from "../../base/decode-text.js";
import { MAX_JSON_DEPTH, parseJsonTree } from "../../base/json-tree.js";
import { lineIndex } from "../../base/line-index.js";
import { messageOf } from "../../base/refusal.js";
import { endOfString } from "../../log/records/parse-json.js";
import { worked } from "../../runtime/typescript/file-calls.js";
import { limitText, MAX_FILE_BYTES } from "../../runtime/typescript/limits.js";
import { changesBetween } from "./json-changes.js";
import type { Change, Fault, JsonContent } from "./snapshot.js";

/** Up to this length a syntax tree is affordable, and it gives a better message. */
const LONGEST_EXPLAINED = 2_000_000;

/** Reads a JSON file again. If it does not parse, the last text that did is kept beside the fault. */
export function readJsonContent(path: string, size: number, last: JsonContent | undefined, now: number): JsonContent {
  const changes = last?.changes ?? new Map<string, Change>();
  const unread = (message: string): Fault => ({ kind: "unread", message, line: 1, column: 1 });
  if (size > MAX_FILE_BYTES) {
    return { changes, fault: unread(`Values are shown for files of up to ${limitText(MAX_FILE_BYTES)}.`) };
  }
  let text: string;
  try {
    text = decodeText(readFileSync(path));
  } catch (error) {
    return { text: last?.text, changes, fault: unread(messageOf(error)) };
  }
  return jsonContentOf(text, last, now);
}

/** The same for a text that is at hand. */
export function jsonContentOf(text: string, last: JsonContent | undefined, now: number): JsonContent {
  const changes = last?.changes ?? new Map<string, Change>();
  const fault = faultOf(text);
  if (fault?.kind === "corrupt") return { text: last?.text, changes, fault };
  if (last?.text === undefined) return { text, changes, fault };
  return { text, changes: changesBetween(last.text, text, now, changes), fault };
}

function faultOf(text: string): Fault | undefined {
  if (parses(text)) return undefined;
  const at = (offset: number): Pick<Fault, "line" | "column"> => lineIndex(text.slice(0, offset))(offset);
  const { plain, first } = withoutPythonNumbers(text);
  if (first && parses(plain)) {
    const message = `${first.word} is not JSON. Python reads it, but JavaScript and the accessors refuse the file.`;
    return { kind: "dialect", message, ...at(first.offset) };
  }
  const { message, offset } = firstSyntaxError(plain);
  return { kind: "corrupt", message, ...at(offset) };
}

function parses(text: string): boolean {
  return worked(() => JSON.parse(text));
}

/** Puts a number of the same length in place of each `NaN` and `Infinity`, which Python's `json.dump` writes. */
function withoutPythonNumbers(text: string): { plain: string; first?: { word: string; offset: number } } {
  const pattern = /"|NaN|Infinity/g;
  let plain = "";
  let first: { word: string; offset: number } | undefined;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [word] = match;
    if (word === '"') {
      pattern.lastIndex = endOfString(text, match.index);
    } else {
      first ??= { word, offset: match.index };
      plain += text.slice(plain.length, match.index) + "0".padEnd(word.length);
    }
  }
  return { plain: plain + text.slice(plain.length), first };
}

function firstSyntaxError(text: string): { message: string; offset: number } {
  if (text.trim() === "") return { message: "The file is empty.", offset: 0 };
  const [explained] = text.length <= LONGEST_EXPLAINED ? parseJsonTree(text, false).problems : [];
  if (explained) return explained;

  let found = { message: `Nested deeper than ${MAX_JSON_DEPTH} levels.`, offset: 0 };
  try {
    const onError = (_code: unknown, offset: number): never => {
      found = { message: "The text stops being JSON here.", offset };
      throw new Error("The first error is enough.");
    };
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The walk ends at the first error, or when the nesting has used up the stack.
  }
  return found;
}
