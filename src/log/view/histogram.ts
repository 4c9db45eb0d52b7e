import { Flag } from "../index/block.js";
import type { Histogram } from "../log-types.js";
import type { Selection } from "./match-list.js";

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 60e3, 3600e3, 86_400e3];
const ROUND_WIDTHS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 30, 90, 365].map((count) => count * DAY),
];

export function histogramOf(selections: readonly Selection[], maxBuckets: number): Histogram {
  const span = { first: Infinity, last: -Infinity };
  for (const selection of selections) widen(span, selection);
  const { first, last } = span;
  if (first > last) return { start: 0, bucketMs: 1, counts: [], failures: [] };

  const limit = Math.min(10_000, Math.max(2, Math.floor(maxBuckets)));
  const bucketsAt = (width: number): number => Math.floor(last / width) - Math.floor(first / width) + 1;
  let bucketMs = ROUND_WIDTHS.find((width) => bucketsAt(width) <= limit) ?? ROUND_WIDTHS.at(-1)!;
  while (bucketsAt(bucketMs) > limit) bucketMs *= 2;

  const start = Math.floor(first / bucketMs) * bucketMs;
  const counts = new Uint32Array(bucketsAt(bucketMs));
  const failures = new Uint32Array(counts.length);
  for (const { block, rows } of selections) {
    const { times, flags } = block.columns;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index]!;
      if (Number.isNaN(times[row])) continue;
      const bucket = ((times[row]! - start) / bucketMs) | 0;
      counts[bucket]!++;
      if (flags[row]! & Flag.failure) failures[bucket]!++;
    }
  }
  return { start, bucketMs, counts: [...counts], failures: [...failures] };
}

function widen(span: { first: number; last: number }, { block, rows }: Selection): void {
  const { header, columns } = block;
  if (rows.length === header.count) {
    span.first = Math.min(span.first, header.first ?? Infinity);
    span.last = Math.max(span.last, header.last ?? -Infinity);
    return;
  }
  for (let index = 0; index < rows.length; index++) {
    const time = columns.times[rows[index]!]!;
    if (time < span.first) span.first = time;
    if (time > span.last) span.last = time;
  }
}
