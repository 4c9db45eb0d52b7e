import { lineIndex, type Position } from "../../base/line-index.js";
import { type Member, membersOf, rootSpan, type Span } from "./json-members.js";
import type { JsonContent, ValuePath } from "./snapshot.js";

const indexes = new WeakMap<JsonContent, JsonIndex>();

/** The index of a content's text, if it has one. It lasts as long as the content does. */
export function indexOf(content: JsonContent | undefined): JsonIndex | undefined {
  if (content?.text === undefined) return undefined;
  const index = indexes.get(content) ?? new JsonIndex(content.text);
  indexes.set(content, index);
  return index;
}

/** Finds values in a JSON text, and remembers the levels that it has walked. */
export class JsonIndex {
  readonly root: Span;
  private readonly levels = new Map<number, Member[]>();
  private lines?: (offset: number) => Position;

  constructor(readonly text: string) {
    this.root = rootSpan(text);
  }

  members(container: Span): Member[] {
    const members = this.levels.get(container.start) ?? membersOf(this.text, container);
    this.levels.set(container.start, members);
    return members;
  }

  find(keys: ValuePath): Span | undefined {
    let span: Span | undefined = this.root;
    for (const key of keys) span = span && this.members(span).find((member) => member.key === key);
    return span;
  }

  positionOf(offset: number): Position {
    this.lines ??= lineIndex(this.text);
    return this.lines(offset);
  }
}
