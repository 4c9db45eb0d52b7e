// Reading bytes several at a time.

/** Bytes are read four at a time, so this many must follow the last. */
export const SLACK_BYTES = 8;

export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.buffer.byteLength - bytes.byteOffset);
}

/** Four bytes, of which those from `end` on count as 0. */
export function wordAt(view: DataView, at: number, end: number): number {
  const word = view.getInt32(at, true);
  return end - at >= 4 ? word : word & ~(-1 << ((end - at) << 3));
}

/** Compares eight bytes at a time, as doubles. Bytes that spell NaN count as different, and no text has such. */
export function sameBytes(one: DataView, at: number, other: DataView, otherAt: number, length: number): boolean {
  if (length < 4) return wordAt(one, at, at + length) === wordAt(other, otherAt, otherAt + length);
  if (length < 8) {
    return (
      one.getInt32(at, true) === other.getInt32(otherAt, true) &&
      one.getInt32(at + length - 4, true) === other.getInt32(otherAt + length - 4, true)
    );
  }
  const last = length - 8;
  for (let done = 0; done < last; done += 8) {
    if (one.getFloat64(at + done, true) !== other.getFloat64(otherAt + done, true)) return false;
  }
  return one.getFloat64(at + last, true) === other.getFloat64(otherAt + last, true);
}
