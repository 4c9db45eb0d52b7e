import { cutText } from "../base/cut-text.js";
import { Refusal } from "../base/refusal.js";
import { pointerSteps, pointerTo } from "../runtime/typescript/json-patch.js";
import { isObject } from "../runtime/typescript/json-value.js";
import { bytesOf, PAGE_BYTES, positionOf } from "./paging.js";

const BINARY_PAGE_BYTES = (PAGE_BYTES / 4) * 3;
const MAX_POINTER_LENGTH = 1000;

export interface ValuePage {
  value: unknown;
  encoding?: "base64";
  /** Set if `value` is not the whole. It counts characters, bytes, items or members. */
  part?: { from: number; to: number; total: number; omitted?: string[] };
  nextCursor?: string;
}

export interface ValueRequest {
  path?: string;
  cursor?: string;
}

/**
 * As much of a value as a page holds: a stretch of a text, or some items or members. `version` is undefined for a value
 * that only grows; for any other, it keeps the pages of two values from being joined.
 */
export function valuePage(whole: unknown, { path = "", cursor }: ValueRequest, version: number | undefined): ValuePage {
  const [position, read] = cursor?.split("@") ?? [];
  if (read !== undefined && read !== String(version)) {
    throw new Refusal("The value has changed since the page before. Leave out cursor to read it from its start.");
  }
  const from = positionOf(position) ?? 0;
  const { to, total, omitted, ...shown } = stretchOf(partAt(whole, path), from, path);
  if (from === 0 && to >= total && !omitted) return shown;
  const nextCursor = to >= total ? undefined : version === undefined ? String(to) : `${to}@${version}`;
  return { ...shown, part: { from, to, total, omitted }, nextCursor };
}

export function stepsOf(path: string): string[] {
  if (path === "" || path.startsWith("/")) return pointerSteps(path);
  throw new Refusal(
    `A path is a JSON Pointer, such as /findings/0/title, but is ${JSON.stringify(cutText(path, 80))}.`,
  );
}

export function partAt(whole: unknown, path: string): unknown {
  return stepsOf(path).reduce((value, step) => {
    const isThere = Array.isArray(value) ? /^\d+$/.test(step) : isObject(value) && !ArrayBuffer.isView(value);
    if (isThere && Object.hasOwn(value as object, step)) return (value as Record<string, unknown>)[step];
    throw new Refusal(`The value has nothing at ${cutText(path, 200)}. Read it without path to see what it has.`);
  }, whole);
}

type Stretch = Pick<ValuePage, "value" | "encoding"> & { to: number; total: number; omitted?: string[] };

function stretchOf(value: unknown, from: number, path: string): Stretch {
  if (value instanceof Uint8Array) {
    const to = Math.min(value.length, from + BINARY_PAGE_BYTES);
    return {
      value: Buffer.from(value.subarray(from, to)).toString("base64"),
      encoding: "base64",
      to,
      total: value.length,
    };
  }
  if (typeof value === "string") return textStretch(value, from);
  if (typeof value !== "object" || value === null) return { value, to: 0, total: 0 };

  const keys = Array.isArray(value) ? undefined : Object.keys(value);
  const total = (keys ?? (value as unknown[])).length;
  const members: [string | number, unknown][] = [];
  const omitted: string[] = [];
  let to = from;
  for (let bytes = 0; to < total; to++) {
    const key = keys?.[to] ?? to;
    const member = (value as Record<string, unknown>)[key];
    const size = bytesOf(member) + (keys ? bytesOf(key) : 0) + 2;
    const pointer = size > PAGE_BYTES ? cutText(pointerTo(path, key), MAX_POINTER_LENGTH) : undefined;
    // An item that is left out has a page to itself, so that the others keep their places.
    const weight = pointer === undefined ? size : keys ? bytesOf(pointer) : PAGE_BYTES;
    if ((bytes += weight) > PAGE_BYTES) break;
    if (pointer === undefined) members.push([key, member]);
    else omitted.push(pointer);
  }
  const shown = keys ? Object.fromEntries(members) : members.map(([, member]) => member);
  return { value: shown, to, total, omitted: omitted.length > 0 ? omitted : undefined };
}

function textStretch(text: string, from: number): Stretch {
  let stretch = text.slice(from, from + PAGE_BYTES);
  while (bytesOf(stretch) > PAGE_BYTES) stretch = stretch.slice(0, Math.floor(stretch.length * 0.8));
  if (from + stretch.length < text.length) stretch = stretch.replace(/[\ud800-\udbff]$/, "");
  return { value: stretch, to: from + stretch.length, total: text.length };
}
