import type { Stats } from "node:fs";
import type { OpenedLog } from "./records/log-file.js";

/** Enough about a file to tell later whether it has only been appended to. */
export interface FileMark {
  /** Of the file on disk. */
  stamp: string;
  inode: number;
  /** Of its text. */
  size: number;
  fingerprint: string;
}

export function stampOf(stats: Stats): string {
  return `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

export function markOf({ file, stats }: OpenedLog): FileMark {
  return { stamp: stampOf(stats), inode: stats.ino, size: file.size, fingerprint: file.fingerprint(file.size) };
}

/** `touched`: written to, yet as long as before and the same in every sample. It may have been edited in place. */
export type FileChange = "none" | "appended" | "touched" | "truncated" | "replaced";

export function changeSince(mark: FileMark, { file, stats }: OpenedLog): FileChange {
  if (stats.ino !== mark.inode) return "replaced";
  if (file.size < mark.size) return "truncated";
  if (file.fingerprint(mark.size) !== mark.fingerprint) return "replaced";
  if (file.size > mark.size) return "appended";
  return stampOf(stats) === mark.stamp ? "none" : "touched";
}
