import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, CorruptStateError } from "./errors.js";
import { limitText } from "./limits.js";
import type { Stretch } from "./store.js";

const WINDOWS = process.platform === "win32";
const WINDOWS_RENAME_TRIES = 50;
const WINDOWS_RENAME_PAUSE_MS = 10;
/** The bits that a usual umask takes from a new file. */
const MASKED_BITS = 0o077;

export const ABSENT = ["ENOENT", "ENOTDIR"];

/** What `call` returns, or undefined if it fails with one of `codes`. */
export function unless<T>(codes: readonly string[], call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (codes.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Whether `call` went through. It may fail only with one of `codes`. */
export function succeeds(codes: readonly string[], call: () => unknown): boolean {
  return unless(codes, () => [call()]) !== undefined;
}

/** For a call that there is another way around, or that somebody else will make up for, whatever it fails with. */
export function worked(call: () => unknown): boolean {
  try {
    call();
    return true;
  } catch {
    return false;
  }
}

/** Runs a call that creates `path`, making the folders above it only if that proves necessary. */
export function withParent<T>(path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    fs.mkdirSync(dirname(path), { recursive: true });
    return call();
  }
}

export interface FileContent extends Stretch {
  mode: number;
}

/** Undefined if the file is absent. `shown` names it in errors. With `pins`, the caller closes the descriptor. */
export function readWhole(
  path: string,
  shown: string,
  maxBytes: number,
  pins?: number[],
  from = 0,
  length = Infinity,
): FileContent | undefined {
  // Without O_NONBLOCK, opening a named pipe would hang.
  const fd = unless(ABSENT, () => fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
  if (fd === undefined) return undefined;
  try {
    const stats = fs.fstatSync(fd);
    const start = { line: 1, column: 1 };
    if (!stats.isFile()) throw new CorruptStateError(shown, start, "It is not a regular file");
    const wanted = Math.max(0, Math.min(length, stats.size - from));
    if (wanted > maxBytes) throw new CorruptStateError(shown, start, `It is over the limit of ${limitText(maxBytes)}`);
    const content = Buffer.allocUnsafe(wanted);
    let filled = 0;
    while (filled < content.length) {
      const count = fs.readSync(fd, content, filled, content.length - filled, from + filled);
      if (count === 0) break;
      filled += count;
    }
    const { size, ino: identity, mtimeMs: modified } = stats;
    return { content: content.subarray(0, filled), mode: stats.mode & 0o777, size, identity, modified };
  } finally {
    // Windows cannot replace a file that is open.
    if (pins && !WINDOWS) pins.push(fd);
    else fs.closeSync(fd);
  }
}

export function writeNew(path: string, content: Uint8Array, sync: boolean, mode?: number): void {
  const fd = fs.openSync(path, "wx", mode);
  try {
    if (mode !== undefined && mode & MASKED_BITS) unless(["EPERM", "ENOTSUP"], () => fs.fchmodSync(fd, mode));
    for (let written = 0; written < content.length;) written += fs.writeSync(fd, content, written);
    if (sync) fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Writes a file under a new name in `folder`, and gives its path. */
export function writeTemporary(folder: string, content: Uint8Array, sync: boolean): string {
  const path = join(folder, randomUUID());
  try {
    withParent(path, () => writeNew(path, content, sync));
    return path;
  } catch (error) {
    unless(ABSENT, () => fs.unlinkSync(path));
    throw error;
  }
}

export function replaceFile(path: string, content: Uint8Array, temporaryFolder: string, sync: boolean): void {
  const temporary = writeTemporary(temporaryFolder, content, sync);
  try {
    withParent(path, () => rename(temporary, path));
  } catch (error) {
    worked(() => fs.unlinkSync(temporary));
    throw error;
  }
  if (sync) syncFolder(dirname(path));
}

/** Windows refuses to replace a file while a reader or a virus scanner has it open. */
export function rename(from: string, to: string): void {
  for (let tries = WINDOWS ? WINDOWS_RENAME_TRIES : 0; tries > 0; tries--) {
    if (succeeds(["EPERM", "EBUSY", "EACCES"], () => fs.renameSync(from, to))) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WINDOWS_RENAME_PAUSE_MS);
  }
  fs.renameSync(from, to);
}

export function syncFolder(folder: string): void {
  if (WINDOWS) return;
  const fd = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}
