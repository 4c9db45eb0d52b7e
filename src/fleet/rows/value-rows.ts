import { join } from "node:path";
import { cutText } from "../../base/cut-text.js";
import { MAX_JSON_DEPTH } from "../../base/json-tree.js";
import { countOf } from "../../base/quantities.js";
import { indexOf, type JsonIndex } from "../state/json-index.js";
import {
  isContainer,
  kindOf,
  MAX_MEMBERS,
  type Member,
  previewOf,
  type Span,
  type ValueKind,
} from "../state/json-members.js";
import { type Change, changeKey, type FileState, type ValuePath } from "../state/snapshot.js";
import { pagedRows } from "./paging.js";
import type { Address, Row, View } from "./row.js";
import { changeMark, pieceDetails, pieceNamed, timeText, writeDetails } from "./wording.js";

const LINE_LENGTH = 80;
const TOOLTIP_LENGTH = 600;
const LONGEST_LABEL = 200;
/** A top-level object with no more keys than this starts out expanded. */
const SHOWN_KEYS = 12;

const ICONS: Record<ValueKind, string> = {
  object: "symbol-namespace",
  array: "symbol-array",
  string: "symbol-string",
  number: "symbol-numeric",
  boolean: "symbol-boolean",
  null: "circle-slash",
};

/** The members of the value at `keys` in a JSON file. */
export function valueRows(view: View, file: FileState, parent: Address, keys: ValuePath): Row[] {
  const index = indexOf(file.content);
  const span = index?.find(keys);
  if (!index || !span) return [];
  if (!isContainer(kindOf(index.text, span))) {
    const whole = { ...span, key: "value", label: { start: span.start, end: span.start } };
    return keys.length === 0 ? [valueRow(view, file, index, whole, [])] : [];
  }
  const isMarked = markedMembers(view, file, keys);
  return pagedRows(parent, index.members(span), {
    row: (member) => valueRow(view, file, index, member, [...keys, member.key]),
    name: labelOf,
    group: (members) => ({ mark: members.some(({ key }) => isMarked.has(key)) ? "changed" : undefined }),
  });
}

function valueRow(view: View, file: FileState, index: JsonIndex, member: Member, keys: ValuePath): Row {
  const kind = kindOf(index.text, member);
  const count = index.members(member).length;
  const held = file.pieces.find(({ key }) => key === keys[0]);
  const piece = keys.length === 1 ? pieceNamed(view, held?.piece) : undefined;
  const write = piece && held?.write;
  const change = file.content?.changes.get(changeKey(keys));
  const mark = changeMark(change, view);
  const tooDeep = count > 0 && keys.length >= MAX_JSON_DEPTH;
  const isShown = keys.length === 1 && kind === "object" && count <= SHOWN_KEYS && !file.path.includes("/");
  const { label } = member;

  return {
    address: { kind: "value", path: file.path, keys },
    label: labelOf(member),
    facts: [
      ...(write?.partial ? ["partial"] : []),
      valueText(index, member, isShown),
      ...(mark && change ? changeFacts(change) : []),
      ...(write ? [write.agent] : []),
      ...(tooDeep ? ["open the file to go deeper"] : []),
    ],
    details: [
      previewOf(index.text, member, TOOLTIP_LENGTH),
      ...(change
        ? [[`${change.added ? "Added" : "Changed"} ${timeText(change.at)}`, ...changeFacts(change)].join("; ")]
        : []),
      ...writeDetails(write),
      ...(piece ? pieceDetails(piece) : []),
    ],
    icon: ICONS[kind],
    mark: write?.partial ? "partial" : mark,
    children: count === 0 || tooDeep ? undefined : isShown ? "shown" : "folded",
    place: {
      file: join(view.outline.root, file.path),
      ...index.positionOf(label.start),
      length: label.end - label.start,
    },
    piece: (held ?? file.pieces.find(({ key }) => key === undefined))?.piece,
  };
}

/** A value that fits on the line stands there whole. A longer container gives its size first. */
function valueText(index: JsonIndex, span: Span, isShown: boolean): string {
  const preview = previewOf(index.text, span, LINE_LENGTH);
  const kind = kindOf(index.text, span);
  const count = index.members(span).length;
  const size = countOf(count, kind === "array" ? "item" : "key") + (count === MAX_MEMBERS ? " shown" : "");
  if (count === 0) return preview;
  if (isShown) return size;
  return preview.endsWith("…") ? `${size} ${preview}` : preview;
}

function changeFacts({ before, removed = [] }: Change): string[] {
  if (before !== undefined) return [`was ${before}`];
  return removed.length > 0 ? [`lost ${removed.join(", ")}`] : [];
}

function markedMembers(view: View, file: FileState, keys: ValuePath): Set<string | number | undefined> {
  const prefix = changeKey(keys).slice(0, -1);
  const marked = [...(file.content?.changes ?? [])].filter(
    ([key, change]) => key.startsWith(prefix) && changeMark(change, view),
  );
  return new Set(marked.map(([key]) => (JSON.parse(key) as ValuePath)[keys.length]));
}

function labelOf({ key }: Member): string {
  const label = String(key);
  if (label.trim() === "") return JSON.stringify(label.slice(0, LONGEST_LABEL));
  return cutText(label, LONGEST_LABEL);
}
