import * as z from "zod";
import { cutText } from "../base/cut-text.js";
import { Refusal } from "../base/refusal.js";
import { isObject } from "../runtime/typescript/json-value.js";

/** The JSON of one page: about 8,000 tokens. */
export const PAGE_BYTES = 32_000;
/** Room for the longest memory. */
const ITEM_BYTES = 24_000;
export const DEFAULT_LIMIT = 20;
const MAX_LIMIT = 200;

export const cursor = z
  .string()
  .optional()
  .describe("The nextCursor of the page before, with the same other arguments.");
export const nextCursor = z.string().optional().describe("There is more: call again with this as cursor.");
export const pageInput = {
  limit: z.int().min(1).max(MAX_LIMIT).optional().describe(`The most to give. Default ${DEFAULT_LIMIT}.`),
  cursor,
};
export const pageOutput = { total: z.int(), nextCursor };

interface PageRequest {
  limit?: number;
  cursor?: string;
}

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}

export function positionOf(cursor: string | undefined): number | undefined {
  if (cursor === undefined || cursor === "") return undefined;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new Refusal("This cursor is not a nextCursor that the tool gave. Leave it out to begin again.");
}

/** Takes items until it has its number of them or its bytes. It always takes the first, clipped if need be. */
export class Page<Item extends object> {
  readonly items: Item[] = [];
  private bytes = 0;

  constructor(private readonly limit = DEFAULT_LIMIT) {}

  /** False if there was no room for it. */
  add(item: Item): boolean {
    if (this.items.length === this.limit) return false;
    const shown = clipped(item);
    this.bytes += bytesOf(shown);
    if (this.bytes > PAGE_BYTES && this.items.length > 0) return false;
    this.items.push(shown);
    return true;
  }
}

/** One page of a list, as a result that has the items under `key`. */
export function pageOf<Key extends string>(
  key: Key,
  all: readonly object[],
  { limit, cursor }: PageRequest,
): Record<Key, object[]> & { total: number; nextCursor?: string } {
  const page = new Page(limit);
  let next = positionOf(cursor) ?? 0;
  while (next < all.length && page.add(all[next]!)) next++;
  const items = { [key]: page.items } as Record<Key, object[]>;
  return { ...items, total: all.length, nextCursor: next < all.length ? String(next) : undefined };
}

/** An item that is too large for a page, with its long texts and lists cut short, and marked as `clipped`. */
export function clipped<Item extends object>(item: Item, maxBytes = ITEM_BYTES): Item {
  let shown = item;
  for (let length = maxBytes / 2; bytesOf(shown) > maxBytes; length = Math.floor(length / 2)) {
    // Eight members fit at the last, even if each character of them needs an escape.
    const members = Object.entries(item).slice(0, length === 0 ? 8 : Math.max(32, length / 16));
    const cutMembers = members.map(([key, value]) => [cutText(key, 100), cut(value, length)]);
    shown = { ...(Object.fromEntries(cutMembers) as Item), clipped: true };
  }
  return shown;
}

function cut(value: unknown, length: number): unknown {
  if (typeof value === "string") return cutText(value, Math.max(length, 40));
  const count = Math.floor(length / 32);
  if (Array.isArray(value)) return value.slice(0, count).map((each) => cut(each, length));
  if (!isObject(value)) return value;
  const members = Object.entries(value).slice(0, count);
  return Object.fromEntries(members.map(([key, each]) => [cutText(key, length), cut(each, length)]));
}
