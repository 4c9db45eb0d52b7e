import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { codeOf, messageOf, Refusal } from "../../base/refusal.js";
import { digestOf } from "../digest.js";
import { binaryKind, encodingOf, isJsonArray } from "./file-format.js";

const HEAD_BYTES = 4096;
const SAMPLE_BYTES = 1024;
const SAMPLES = 8;

/** What another thread needs to read the same open file. */
export interface FileHandle {
  descriptor: number;
  size: number;
  isArray: boolean;
}

/** A log's UTF-8 text, as long as it was when opened. */
export class LogFile implements FileHandle, Disposable {
  constructor(
    readonly descriptor: number,
    readonly size: number,
    readonly isArray = false,
  ) {}

  /** The part of `buffer` that could be filled. */
  readInto(buffer: Buffer, offset: number): Buffer {
    let filled = 0;
    for (let count = -1; count !== 0 && filled < buffer.length; filled += count) {
      count = readSync(this.descriptor, buffer, filled, buffer.length - filled, offset + filled);
    }
    return buffer.subarray(0, filled);
  }

  read(offset: number, length: number): Buffer {
    return this.readInto(Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset))), offset);
  }

  /** The same open file, as long as it is now. */
  grown(): LogFile {
    return new LogFile(this.descriptor, fstatSync(this.descriptor).size, this.isArray);
  }

  /** The first place within `reach` bytes after `offset` where a record is sure to begin. */
  recordStartAfter(offset: number, reach: number): number | undefined {
    for (const length of [Math.min(HEAD_BYTES, reach), reach]) {
      const found = this.read(offset, length).indexOf("\n{");
      if (found >= 0) return offset + found + 1;
    }
    return undefined;
  }

  /** A hash of samples of the first `length` bytes, among them both ends. Appending leaves it the same. */
  fingerprint(length: number): string {
    const span = Math.max(0, length - SAMPLE_BYTES);
    const samples = Array.from({ length: SAMPLES + 1 }, (_, sample) =>
      this.read(Math.floor((span * sample) / SAMPLES), Math.min(length, SAMPLE_BYTES)),
    );
    return digestOf(Buffer.concat(samples));
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}

export interface OpenedLog {
  file: LogFile;
  /** Of the file on disk, which for a decoded log is not the one being read. */
  stats: Stats;
  decoded: boolean;
}

/** Opens a log, or gives nothing if it is absent. Gzip and UTF-16 are read through a decoded copy in the cache. */
export async function openLog(path: string): Promise<OpenedLog | undefined> {
  const original = openFile(path);
  if (!original) return undefined;
  let { file } = original;
  try {
    const encoding = encodingOf(file.read(0, HEAD_BYTES));
    if (encoding !== "utf-8") {
      const { decodedCopy } = await import("./decoded-copy.js");
      const descriptor = await decodedCopy(path, original, encoding);
      file[Symbol.dispose]();
      file = new LogFile(descriptor, fstatSync(descriptor).size);
    }
    const head = file.read(0, HEAD_BYTES);
    const kind = binaryKind(head);
    if (kind) throw new Refusal(`${path} is ${kind}, not a log of JSON lines. Choose a .jsonl or .jsonl.gz file.`);
    file = new LogFile(file.descriptor, file.size, isJsonArray(head));
    return { file, stats: original.stats, decoded: encoding !== "utf-8" };
  } catch (error) {
    file[Symbol.dispose]();
    throw error;
  }
}

function openFile(path: string): OpenedLog | undefined {
  let descriptor: number;
  try {
    // Without O_NONBLOCK, opening a named pipe waits for a writer.
    descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new Refusal(`${path} cannot be read: ${messageOf(error)}`);
  }
  const stats = fstatSync(descriptor);
  if (stats.isFile()) return { file: new LogFile(descriptor, stats.size), stats, decoded: false };
  closeSync(descriptor);
  const advice = stats.isDirectory() ? "Choose a log in it." : "Save what it gives to a file first.";
  throw new Refusal(`${path} is ${stats.isDirectory() ? "a folder" : "a pipe or device"}, not a file. ${advice}`);
}
