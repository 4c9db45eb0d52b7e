import type { Node } from "jsonc-parser";
import { type Container, type Draft, draftOf, endOf, type Member } from "./draft.js";
import { indentationAt, lineStart, type Source, sourceOf } from "./source.js";

/** A new value goes on one line if that line stays within this. */
const WIDTH = 120;
/** A value that its author put on one line stays there, unless an edit takes the line past this. */
const KEPT_WIDTH = 160;

/** New text, or a value whose text is kept. */
export type Fragment = string | Node;

/** A value as JSON laid out the way a person would, for a place where `linePrefix` stands before it. */
export function printValue(value: unknown, linePrefix = ""): string {
  const source = sourceOf("");
  return textOf(printDraft(draftOf(value), source, linePrefix), source);
}

export function printDraft(root: Draft, source: Source, linePrefix = ""): Fragment[] {
  const fragments: Fragment[] = [];
  let line = linePrefix;

  function put(fragment: Fragment): void {
    const text = textOf([fragment], source);
    const start = lineStart(text, text.length);
    line = start > 0 ? text.slice(start) : line + text;
    fragments.push(fragment);
  }

  function print(draft: Draft): void {
    if (draft.kind === "kept" || draft.kind === "scalar") return oneLine(draft).forEach(put);
    const { node } = draft;
    if (node && /[\r\n]/.test(textOf([node], source))) return inOwnLayout(draft, put, print);

    const flat = oneLine(draft);
    const width = line.length + textOf(flat, source).length;
    const fits = node
      ? width <= KEPT_WIDTH || line.length + node.length > KEPT_WIDTH
      : width < WIDTH && isSimple(draft) && (draft !== root || linePrefix !== "");
    if (fits || draft.members.length === 0) return flat.forEach(put);
    inOwnLayout(oneMemberALine(draft, source.eol + indentationAt(line, line.length), source.indent), put, print);
  }

  print(root);
  return fragments;
}

function oneLine(draft: Draft, fragments: Fragment[] = []): Fragment[] {
  if (draft.kind === "kept") fragments.push(draft.node);
  else if (draft.kind === "scalar") fragments.push(JSON.stringify(draft.value));
  else {
    const put = (text: string): unknown => fragments.push(text);
    inOwnLayout(draft.node ? draft : spaced(draft), put, (value) => oneLine(value, fragments));
  }
  return fragments;
}

function inOwnLayout(container: Container, put: (text: string) => unknown, print: (value: Draft) => unknown): void {
  const { kind, members, trailingComma, tail } = container;
  put(kind === "object" ? "{" : "[");
  for (const [index, { before, key, value, beforeComma }] of members.entries()) {
    put(key ? `${before}${key.text}${key.beforeColon}:${key.afterColon}` : before);
    print(value);
    put(index < members.length - 1 || trailingComma ? `${beforeComma},` : beforeComma);
  }
  put(tail + (kind === "object" ? "}" : "]"));
}

function spaced(container: Container): Container {
  const padding = container.kind === "object" && container.members.length > 0 ? " " : "";
  const members = container.members.map((member, index) => ({ ...member, before: index > 0 ? " " : padding }));
  return { ...container, members, tail: padding };
}

function oneMemberALine(container: Container, newLine: string, indent: string): Container {
  const members = container.members.map((member): Member => {
    return { ...member, before: newLine + indent + member.before.trimStart() };
  });
  return { ...container, members, tail: container.tail.trimEnd() + newLine };
}

/** Named objects, such as agents or fields, get a line each, because more of them will follow. */
function isSimple({ kind, members }: Container): boolean {
  const inner = members.flatMap(({ value }) => (value.kind === "object" || value.kind === "array" ? value : []));
  const isTable = kind === "object" && members.length > 0 && members.every(({ value }) => value.kind === "object");
  return !isTable && inner.every(isSimple);
}

function textOf(fragments: Fragment[], { text }: Source): string {
  return fragments.map((each) => (typeof each === "string" ? each : text.slice(each.offset, endOf(each)))).join("");
}
