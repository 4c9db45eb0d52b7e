// A log whose head was cut off, as `tail -c` does, can begin at an object inside a record.
import * as ascii from "./ascii.js";
import { rolesIn } from "./record-likeness.js";
import { scanObject } from "./scan-object.js";

/** So that a line of many objects costs no more than its length. */
const MAX_SIBLINGS = 8;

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
