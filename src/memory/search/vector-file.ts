// The file only saves time, so nothing here fails when it is read-only, full, damaged or deleted.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { cacheFolder } from "../../base/cache-folder.js";
import { orNothing } from "../../base/or-nothing.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { rename, worked } from "../../runtime/typescript/file-calls.js";
import { KEY_BYTES, type KeyedVector } from "./vector-table.js";

const MAGIC = Buffer.from("FSV1");
/** A frame is the magic, the number of dimensions, its complement, the key, the floats, and a CRC-32 of all that. */
const KEY_AT = 8;
const FLOATS_AT = KEY_AT + KEY_BYTES;
const CRC_BYTES = 4;
const READ_BYTES = 4 << 20;
const ABANDONED_MS = 7 * 86_400_000;

/**
 * The vectors of one collection by one model. Any number of processes append to it with no lock, since each frame
 * stands alone: one that a killed process tore is skipped, and one that is there twice does no harm.
 */
export class VectorFile {
  private readonly path: string;
  private identity = "";
  private offset = 0;

  constructor(collectionFile: string, modelId: string) {
    this.path = cacheFolder("memory", contentHash(collectionFile).slice(0, 32), `${modelId.slice(0, 32)}.vectors`);
    this.sweep();
  }

  /** Visits the frames that have come since the last call. */
  readNew(visit: (vector: KeyedVector) => void): void {
    const file = orNothing(() => fs.openSync(this.path, "r"));
    if (file === undefined) return;
    try {
      const { ino, size } = fs.fstatSync(file);
      // A file that was deleted and made again may have the old one's inode.
      const first = Buffer.alloc(FLOATS_AT);
      orNothing(() => fs.readSync(file, first, 0, first.length, 0));
      const identity = `${ino} ${first.toString("hex")}`;
      if (identity !== this.identity || size < this.offset) [this.identity, this.offset] = [identity, 0];
      const buffer = Buffer.allocUnsafe(Math.min(READ_BYTES, size - this.offset));
      for (let used = -1; used !== 0 && this.offset < size; this.offset += used) {
        const count = orNothing(() => fs.readSync(file, buffer, 0, buffer.length, this.offset)) ?? 0;
        used = visitFrames(buffer.subarray(0, count), visit);
      }
    } finally {
      fs.closeSync(file);
    }
  }

  append(vectors: readonly KeyedVector[]): void {
    worked(() => {
      fs.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      fs.appendFileSync(this.path, Buffer.concat(vectors.map(frameOf)), { mode: 0o600 });
    });
  }

  /** What others append meanwhile stays in their memory, and is embedded again by whoever lacks it. */
  replace(vectors: Iterable<KeyedVector>): boolean {
    const draft = `${this.path}.${randomUUID()}`;
    const replaced = worked(() => {
      const file = fs.openSync(draft, "wx", 0o600);
      try {
        for (const vector of vectors) fs.writeFileSync(file, frameOf(vector));
      } finally {
        fs.closeSync(file);
      }
      rename(draft, this.path);
    });
    worked(() => fs.rmSync(draft, { force: true }));
    return replaced;
  }

  /** Removes the files of models that the collection has stopped using, and the drafts of killed processes. */
  private sweep(): void {
    const folder = dirname(this.path);
    for (const path of (orNothing(() => fs.readdirSync(folder)) ?? []).map((name) => join(folder, name))) {
      if (path === this.path) continue;
      worked(() => Date.now() - fs.statSync(path).mtimeMs > ABANDONED_MS && fs.rmSync(path));
    }
  }
}

function frameOf({ key, bytes }: KeyedVector): Buffer {
  const frame = Buffer.alloc(FLOATS_AT + bytes.length + CRC_BYTES);
  MAGIC.copy(frame);
  frame.writeUInt16LE(bytes.length / 4, 4);
  frame.writeUInt16LE(0xffff - bytes.length / 4, 6);
  frame.write(key, KEY_AT, "latin1");
  frame.set(bytes, FLOATS_AT);
  frame.writeUInt32LE(crc32(frame.subarray(0, -CRC_BYTES)), frame.length - CRC_BYTES);
  return frame;
}

/** Gives how many bytes need not be read again: all but those of a frame that is not whole yet. */
function visitFrames(bytes: Buffer, visit: (vector: KeyedVector) => void): number {
  for (let from = 0; ;) {
    const start = bytes.indexOf(MAGIC, from);
    if (start < 0) return Math.max(from, bytes.length - MAGIC.length + 1);
    if (start + KEY_AT > bytes.length) return start;
    from = start + 1;
    const dimensions = bytes.readUInt16LE(start + 4);
    if (dimensions + bytes.readUInt16LE(start + 6) !== 0xffff) continue;
    const end = start + FLOATS_AT + 4 * dimensions;
    if (end + CRC_BYTES > bytes.length) return start;
    if (crc32(bytes.subarray(start, end)) !== bytes.readUInt32LE(end)) continue;
    visit({
      key: bytes.toString("latin1", start + KEY_AT, start + FLOATS_AT),
      bytes: bytes.subarray(start + FLOATS_AT, end),
    });
    from = end + CRC_BYTES;
  }
}
