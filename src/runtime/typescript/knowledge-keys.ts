import { crc32 } from "node:zlib";
import { isObject, keysOf } from "./json-value.js";
import { type Part, PARTS } from "./knowledge-graph.js";

/** Values that differ only below this depth share a key. */
const HASHED_DEPTH = 8;
const SLOT = PARTS.length;

type Parts = Partial<Record<Part, unknown>>;

/** The keys of a line or a pattern. Equal values have one key in both languages, and others seldom share it. */
export function keysFor(parts: Parts): number[] {
  const keys = PARTS.flatMap((part) => (parts[part] === undefined ? [] : keyFor(part, parts[part])));
  return parts.subject === undefined || parts.predicate === undefined ? keys : [slotKey(parts), ...keys];
}

export function keyFor(part: Part, value: unknown): number {
  return hashOf(value, PARTS.indexOf(part));
}

export function slotKey({ subject, predicate }: Parts): number {
  return hashOf(predicate, hashOf(subject, SLOT));
}

/** It hashes values and not their JSON, which the two languages spell differently. */
function hashOf(value: unknown, seed: number, depth = HASHED_DEPTH): number {
  if (typeof value === "string") return crc32(Buffer.from(`"${value}`, "utf16le"), seed);
  if (typeof value === "number") {
    const bytes = Buffer.alloc(8);
    bytes.writeDoubleBE(value === 0 ? 0 : value);
    return crc32(bytes, seed);
  }
  if (typeof value !== "object" || value === null) return crc32(value === null ? "n" : value ? "t" : "f", seed);
  if (depth === 0) return seed;
  if (!isObject(value)) {
    return (value as unknown[]).reduce<number>((hash, item) => hashOf(item, hash, depth - 1), crc32("[", seed));
  }
  const members = keysOf(value).map((key) => hashOf(value[key], hashOf(key, seed), depth - 1));
  return members.reduce((sum, hash) => (sum + hash) >>> 0, crc32("{", seed));
}
