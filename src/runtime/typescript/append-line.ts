import * as fs from "node:fs";
import { dirname } from "node:path";
import { CorruptStateError } from "./errors.js";
import { syncFolder, withParent, worked } from "./file-calls.js";
import { isUtf16 } from "./text-encoding.js";

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_RDWR } = fs.constants;
const NEWLINE = 0x0a;
const scratch = Buffer.allocUnsafe(64 * 1024);

/** Appends `line` so that it stands whole on a line of its own, and gives its offset. It takes no lock. */
export function appendLine(path: string, line: string, sync: boolean): number {
  const record = Buffer.from(`\n${line}\n`);
  for (;;) {
    const fd = withParent(path, () => fs.openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW));
    try {
      const offset = tryAppend(fd, path, record);
      if (offset === undefined) continue;
      if (sync) fs.fsyncSync(fd);
      if (sync && offset === 0) syncFolder(dirname(path));
      return offset;
    } finally {
      fs.closeSync(fd);
    }
  }
}

/** Undefined if the record was cut short, was glued to a killed writer's stump, or went to a rotated file. */
function tryAppend(fd: number, path: string, record: Buffer): number | undefined {
  const before = fs.fstatSync(fd);
  const ending = bytesAt(fd, Math.max(0, before.size - 2), Math.min(2, before.size));
  const endsLine = (ending.at(-1) ?? NEWLINE) === NEWLINE;
  // Big-endian UTF-16 also ends its lines with that byte, after a zero.
  if ((!endsLine || ending[0] === 0) && isUtf16(bytesAt(fd, 0, 2))) {
    throw new CorruptStateError(path, { line: 1, column: 1 }, "It is UTF-16, and can be appended to only as UTF-8");
  }
  const bytes = endsLine ? record.subarray(1) : record;
  const written = fs.writeSync(fd, bytes);
  // After a short write the next try fails with the cause, such as a full disk.
  if (written < bytes.length - 1) return undefined;

  const named = fs.statSync(path, { throwIfNoEntry: false });
  if (named?.ino !== before.ino) return undefined;
  const alone = named.size === before.size + written;
  const end = alone ? named.size : positionOf(fd);
  const offset = end - written + (endsLine ? 0 : 1);
  if (offset < 0 || !(alone || offset === 0 || byteAt(fd, offset - 1) === NEWLINE)) return undefined;
  // A record that lacks only its newline reads as whole, so another try would double it.
  if (written < bytes.length) worked(() => fs.writeSync(fd, "\n"));
  return written === bytes.length || (byteAt(fd, end) ?? NEWLINE) === NEWLINE ? offset : undefined;
}

/** Node has no `lseek`. But once a read finds nothing, the size seen just before it was the position. */
function positionOf(fd: number): number {
  for (let passed = 0; ;) {
    const { size } = fs.fstatSync(fd);
    const count = fs.readSync(fd, scratch, 0, scratch.length, null);
    if (count === 0) return size - passed;
    passed += count;
  }
}

function byteAt(fd: number, offset: number): number | undefined {
  return bytesAt(fd, offset, 1)[0];
}

/** The result holds until the next read. */
function bytesAt(fd: number, offset: number, count: number): Buffer {
  return scratch.subarray(0, fs.readSync(fd, scratch, 0, count, offset));
}
