// The cache only saves time, so nothing here fails when it is read-only, full or being emptied by another process.
import { mkdirSync, openSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../base/cache-folder.js";
import { orNothing } from "../base/or-nothing.js";
import { digestOf } from "./digest.js";
import { MAX_CACHE_BYTES } from "./limits.js";

const ENTRY_NAME = /^[0-9a-f]{32}\.(index|text)/;

export function cacheEntry(key: unknown, extension: "index" | "text"): string {
  const name = digestOf(Buffer.from(JSON.stringify(key)));
  return cacheFolder("logs", `${name}.${extension}`);
}

/** Opens an entry for reading, and marks it as just used. */
export function openEntry(entry: string): number | undefined {
  const descriptor = orNothing(() => openSync(entry, "r"));
  if (descriptor !== undefined) orNothing(() => utimesSync(entry, new Date(), new Date()));
  return descriptor;
}

/** A file to fill and then rename onto the entry. Only its owner can read it, since it holds what the log does. */
export function createDraft(entry: string): { path: string; descriptor: number } | undefined {
  const path = `${entry}.${process.pid}-${Math.random().toString(36).slice(2)}`;
  return orNothing(() => {
    mkdirSync(dirname(entry), { recursive: true, mode: 0o700 });
    return { path, descriptor: openSync(path, "wx+", 0o600) };
  });
}

/** Deletes the entries used longest ago, but never `kept`, until the rest fit. */
export function trimCache(kept: string, maxBytes = MAX_CACHE_BYTES): void {
  const names = orNothing(() => readdirSync(dirname(kept))) ?? [];
  const entries = names
    .filter((name) => ENTRY_NAME.test(name))
    .map((name) => join(dirname(kept), name))
    .flatMap((path) => orNothing(() => ({ path, stats: statSync(path) })) ?? []);
  let total = 0;
  for (const { path, stats } of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    total += stats.size;
    if (total > maxBytes && path !== kept) orNothing(() => rmSync(path));
  }
}
