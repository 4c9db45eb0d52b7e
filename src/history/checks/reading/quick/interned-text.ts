// A log says the same few names over and over. Finding one here is cheaper than decoding it, and all who keep it share it.
import { sameBytes, viewOf, wordAt } from "../../byte-words.js";

const SLOT_BITS = 11;
const SLOT_BYTES = 128;
const MIX = 0x9e3779b1;

const kept = Buffer.alloc(SLOT_BYTES << SLOT_BITS);
const keptView = viewOf(kept);
const lengths = new Int32Array(1 << SLOT_BITS);
const texts = new Array<string>(1 << SLOT_BITS).fill("");

export function internedText(bytes: Buffer, view: DataView, start: number, end: number): string {
  const length = end - start;
  let hash = Math.imul(length + wordAt(view, start, end), MIX);
  if (length > 4) {
    hash = Math.imul(hash ^ view.getInt32(start + ((length - 4) >> 1), true), MIX);
    hash = Math.imul((hash >>> 15) ^ view.getInt32(end - 4, true), MIX);
  }
  const slot = hash >>> (32 - SLOT_BITS);
  const isKept = lengths[slot] === length && sameBytes(view, start, keptView, slot * SLOT_BYTES, length);
  return isKept ? texts[slot]! : keep(slot, bytes, view, start, end);
}

function keep(slot: number, bytes: Buffer, view: DataView, start: number, end: number): string {
  const text = bytes.toString(undefined, start, end);
  if (end - start > SLOT_BYTES) return text;
  for (let at = start; at < end; at += 4)
    keptView.setInt32(slot * SLOT_BYTES + at - start, view.getInt32(at, true), true);
  lengths[slot] = end - start;
  return (texts[slot] = text);
}
