import * as fs from "node:fs";
import { CorruptStateError } from "./errors.js";
import { ABSENT, unless } from "./file-calls.js";
import { limitText, MAX_RECORDS_BYTES } from "./limits.js";

/** Up to `length` bytes from `offset` on; null if the file is absent. `shown` names it in errors. */
export function readPart(path: string, shown: string, offset: number, length: number): Buffer | null {
  const fd = unless(ABSENT, () => fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
  if (fd === undefined) return null;
  try {
    const stats = fs.fstatSync(fd);
    const corrupt = (reason: string) => new CorruptStateError(shown, { line: 1, column: 1 }, reason);
    if (!stats.isFile()) throw corrupt("It is not a regular file");
    const wanted = Math.max(0, Math.min(length, stats.size - offset));
    if (wanted > MAX_RECORDS_BYTES) throw corrupt(`It is over the limit of ${limitText(MAX_RECORDS_BYTES)}`);
    const bytes = Buffer.allocUnsafe(wanted);
    let filled = 0;
    for (let count = 1; count > 0 && filled < wanted; filled += count) {
      count = fs.readSync(fd, bytes, filled, wanted - filled, offset + filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    fs.closeSync(fd);
  }
}
