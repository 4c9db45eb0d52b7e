import type { LogEvent } from "../../log/dialect/log-event.js";
import type { FieldMapping } from "../../log/log-types.js";
import { readEventBatches } from "../../log/read-events.js";
import { isContentHash } from "../../runtime/typescript/content-hash.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { Snapshot } from "./snapshot.js";

/** The beginning of a log, up to its first event that is to be kept. */
export interface Expired {
  /** The index of the segment that holds the last expired event, and the offset after that event's line. */
  segment: number;
  offset: number;
  /** An earlier snapshot's do not count. */
  events: number;
  snapshot: Snapshot;
  blobs: Set<string>;
}

/** Undefined if nothing has expired. An event with no time goes only if an expired one follows it. */
export async function expiredIn(
  segments: readonly string[],
  cutoff: number,
  mapping: FieldMapping | undefined,
): Promise<Expired | undefined> {
  const expired: Expired = { segment: 0, offset: 0, events: 0, snapshot: new Snapshot(), blobs: new Set() };
  const result = (): Expired | undefined => (expired.events > 0 || expired.segment > 0 ? expired : undefined);
  let undecided: LogEvent[] = [];
  let untimed = 0;

  for (const [index, path] of segments.entries()) {
    let endsWithExpired = false;
    for await (const batch of readEventBatches(path, { mapping })) {
      for (const entry of batch) {
        if (endsWithExpired) expired.offset = entry.offset;
        endsWithExpired = false;
        if (entry.kind !== "event") continue;
        if (entry.time === undefined) {
          untimed++;
          if (blobsOf(entry).length > 0 || entry.type === "state_written") undecided.push(entry);
          continue;
        }
        if (entry.time >= cutoff) return result();

        for (const event of [...undecided, entry]) {
          expired.snapshot.take(event.text);
          for (const blob of blobsOf(event)) expired.blobs.add(blob);
        }
        expired.events += untimed + (isObject(entry.payload) && entry.payload.snapshot === true ? 0 : 1);
        [expired.segment, expired.offset] = [index, Infinity];
        [undecided, untimed, endsWithExpired] = [[], 0, true];
      }
    }
  }
  return result();
}

export async function beginsBefore(log: string, cutoff: number, mapping: FieldMapping | undefined): Promise<boolean> {
  for await (const batch of readEventBatches(log, { mapping, growing: true })) {
    for (const entry of batch) if (entry.kind === "event" && entry.time !== undefined) return entry.time < cutoff;
  }
  return false;
}

function blobsOf({ record: { payload, attachments } }: LogEvent): string[] {
  const holders = [payload, ...(isObject(attachments) ? Object.values(attachments) : [])];
  return holders.map((holder) => (isObject(holder) ? holder.blob : undefined)).filter(isContentHash);
}
