// A log whose head was cut off, as `tail -c` does, can begin anywhere inside a record.
import * as ascii from "./ascii.js";
import { rolesIn } from "./record-likeness.js";
import { scanObject } from "./scan-object.js";

/** So that a line of many objects costs no more than its length. */
const MAX_SIBLINGS = 8;
/** An indented array's records stand no further in than this, and most objects inside a record do. */
const MAX_RECORD_INDENT = 4;
/** A line from the inside of an indented record, perhaps without its start. */
const INNER_LINE = /^(?!.*\{\s*")(.*":\s|.*["\d\]}el],\s*$|[}\]]\s*$)/;

/**
 * Whether the whole object from `start` up to `end` is only part of a record: its line goes on as the inside of an
 * object or array does, and it does not look like an event. Nothing if that depends on bytes yet to come.
 */
export function isInnerObject(bytes: Buffer, start: number, end: number, noMoreBytes: boolean): boolean | undefined {
  const verdict = goesOnInside(bytes, end);
  if (verdict === false || (verdict === undefined && noMoreBytes)) return false;
  const roles = rolesIn(bytes.toString("utf8", start, end));
  return roles.has("time") || roles.size >= 2 ? false : verdict;
}

function goesOnInside(bytes: Buffer, from: number): boolean | undefined {
  for (let end = from, siblings = 0; siblings < MAX_SIBLINGS; siblings++) {
    const at = ascii.skipBlanks(bytes, end);
    if (bytes[at] === ascii.CLOSE_BRACE || bytes[at] === ascii.CLOSE_BRACKET) return true;
    if (bytes[at] !== ascii.COMMA) return at < bytes.length ? false : undefined;
    const next = ascii.skipBlanks(bytes, at + 1);
    if (bytes[next] !== ascii.OPEN_BRACE) return next < bytes.length ? bytes[next] === ascii.QUOTE : undefined;
    const sibling = scanObject(bytes, next);
    if (sibling.outcome !== "whole") return sibling.end < bytes.length ? false : undefined;
    end = sibling.end;
  }
  return false;
}

/** Where a record begins that is glued to the tail's last `}`. `bytes` end with the line. */
export function recordAfterTail(bytes: Buffer, from: number): number | undefined {
  const joint = bytes.indexOf('}{"', from);
  return joint >= 0 && scanObject(bytes, joint + 1).outcome === "whole" ? joint + 1 : undefined;
}

/** The end of a row that is the rest of an indented record, -1 if it runs on past `bytes`, or nothing if it is no such row. */
export function endOfIndentedTail(bytes: Buffer, start: number, lineEnd: number): number | undefined {
  if (lineEnd - start > 4096 || !INNER_LINE.test(bytes.toString("latin1", start, lineEnd))) return undefined;
  for (let end = lineEnd; end >= 0; end = bytes.indexOf(ascii.NEWLINE, end + 1)) {
    const at = ascii.skipBlanks(bytes, end + 1);
    if (at + 1 >= bytes.length) break;
    const indent = at - end - 1;
    if (indent === 0) return bytes[at] === ascii.CLOSE_BRACE ? at + 1 : end;
    if (bytes[at] === ascii.OPEN_BRACE && (indent <= MAX_RECORD_INDENT || bytes[at + 1] === ascii.QUOTE)) return end;
    if (ascii.isDigit(bytes[at]) && bytes[at + 4] === ascii.MINUS) return end;
  }
  return -1;
}
