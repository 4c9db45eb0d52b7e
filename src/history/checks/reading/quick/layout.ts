import type { Dialect, Field } from "../../../../log/dialect/dialect.js";
import * as ascii from "../../../../log/records/ascii.js";
import { meaningOfKey } from "../event-fields.js";
import { type Kind, type LineValues, MAX_VALUES } from "./line-values.js";

const MAX_DEPTH = 4;
const NOT_LOOKED_INTO = ["value", "patch", "holder", "files", "input", "inputs", "outputs", undefined];

/** What lines have in common that differ only in their values: the text around those, and their kinds. */
export interface Layout {
  leaves: Leaf[];
  /** The text before each leaf, and last the text up to the end of the line. */
  between: Buffer[];
}

/** A value that is not taken apart. */
export interface Leaf {
  index: number;
  key: string;
  kind: Kind;
  /** What the dialect makes of it, if it looks that deep. */
  field: Field | undefined;
}

type FieldOf = ((key: string) => Field) | undefined;

/** The layout of the line at `start`, if that is one whole object. */
export function layoutAt(values: LineValues, start: number, dialect: Dialect): Layout | undefined {
  const { bytes } = values;
  const layout: Layout = { leaves: [], between: [] };
  const payloadPath = `${dialect.rules.mapping.payload}.`;
  let copied = start;

  /** Whether anything reads the members of an object there. Its keys could otherwise make every line a new layout. */
  function isLookedInto(keys: string[], field: Field | undefined): boolean {
    if (keys.length === 1 || field?.child || payloadPath.startsWith(`${keys.join(".")}.`)) return true;
    return keys.length < MAX_DEPTH && !NOT_LOOKED_INTO.includes(meaningOfKey(keys.at(-1)!));
  }

  function takeMembers(opening: number, parents: string[], fieldOf: FieldOf): number {
    let at = ascii.skipBlanks(bytes, opening + 1);
    while (bytes[at] === ascii.QUOTE) {
      const key = JSON.parse(bytes.toString("utf8", at, values.skip(at))) as string;
      const [keys, field, value] = [[...parents, key], fieldOf?.(key), values.skipKey(at)];
      if (bytes[value] === ascii.OPEN_BRACE && isLookedInto(keys, field)) at = takeMembers(value, keys, field?.child);
      else {
        layout.between.push(Buffer.from(bytes.subarray(copied, value)));
        at = copied = values.skip(value);
        layout.leaves.push({ index: layout.leaves.length, key, kind: values.kind, field });
      }
      at = ascii.skipBlanks(bytes, at);
      if (bytes[at] === ascii.COMMA) at = ascii.skipBlanks(bytes, at + 1);
    }
    return at + 1;
  }

  const end = values.skip(start);
  const lineEnd = ascii.skipBlanks(bytes, end);
  if (end < 0 || bytes[lineEnd] !== ascii.NEWLINE) return undefined;
  takeMembers(start, [], dialect.field);
  layout.between.push(Buffer.from(bytes.subarray(copied, lineEnd + 1)));
  return layout.leaves.length <= MAX_VALUES ? layout : undefined;
}
