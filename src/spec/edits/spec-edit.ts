import { type JsonPath, parseJsonTree } from "../../base/json-tree.js";
import { lineIndex } from "../../base/line-index.js";
import { Refusal } from "../../base/refusal.js";
import { type Draft, endOf, newContainer } from "./draft.js";
import { editDraft } from "./edit-draft.js";
import { printDraft } from "./print-draft.js";
import { sourceOf } from "./source.js";

/**
 * One change to a spec. `set` creates missing parents, and at a list's length it appends. `move` gives a property
 * another position in its object. The others do nothing where nothing is. In a list of edits, each path is
 * read after the edits before it are made.
 */
export type SpecEdit =
  | { op: "set"; path: JsonPath; value: unknown }
  | { op: "remove"; path: JsonPath }
  | { op: "rename"; path: JsonPath; name: string }
  | { op: "move"; path: JsonPath; to: number };

export interface TextEdit {
  offset: number;
  length: number;
  content: string;
}

/**
 * The small changes to `text` that make these edits: in order, not overlapping, with offsets into `text` as given.
 * Layout is kept, and so is every comment that is not inside a removed value. A text with a syntax error is refused.
 */
export function textEditsFor(text: string, edits: readonly SpecEdit[]): TextEdit[] {
  const { root, problems } = parseJsonTree(text, true);
  const [problem] = text.trim() === "" ? [] : problems;
  if (problem) {
    const { line } = lineIndex(text)(problem.offset);
    throw new Refusal(`Mend the syntax error on line ${line} of the spec first. ${problem.message}`);
  }

  const source = sourceOf(text, root);
  const slot: { value: Draft } = { value: root ? { kind: "kept", node: root } : newContainer("object") };
  for (const edit of edits) editDraft(slot, edit, source);

  const changes: TextEdit[] = [];
  let position = root?.offset ?? text.length;
  let content = "";
  const replaceUpTo = (end: number): void => {
    const old = text.slice(position, end);
    if (old !== content) changes.push(narrowed(position, old, content));
  };
  for (const fragment of printDraft(slot.value, source)) {
    if (typeof fragment === "string") content += fragment;
    // A move has put it after text that stood later, and only one of the two can stay in place.
    else if (fragment.offset < position) content += text.slice(fragment.offset, endOf(fragment));
    else {
      replaceUpTo(fragment.offset);
      position = endOf(fragment);
      content = "";
    }
  }
  if (!root) content += source.eol;
  replaceUpTo(root ? endOf(root) : text.length);
  return changes;
}

/** The text with these edits made. */
export function editedText(text: string, edits: readonly SpecEdit[]): string {
  let result = "";
  let position = 0;
  for (const { offset, length, content } of textEditsFor(text, edits)) {
    result += text.slice(position, offset) + content;
    position = offset + length;
  }
  return result + text.slice(position);
}

/** Leaves out what both texts begin and end with. An editor cannot cut inside a CRLF or a surrogate pair. */
function narrowed(offset: number, old: string, content: string): TextEdit {
  const shared = Math.min(old.length, content.length);
  let start = 0;
  while (start < shared && old[start] === content[start]) start++;
  if (start > 0 && /[\r\ud800-\udbff]/.test(old.charAt(start - 1))) start--;
  let end = 0;
  while (start + end < shared && old.at(-1 - end) === content.at(-1 - end)) end++;
  if (end > 0 && /[\n\udc00-\udfff]/.test(old.charAt(old.length - end))) end--;
  return {
    offset: offset + start,
    length: old.length - start - end,
    content: content.slice(start, content.length - end),
  };
}
