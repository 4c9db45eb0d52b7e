import type { Spec } from "../../spec/definition.js";

/** What a compaction did, or in a dry run would do. Segments are named as they are in `.fleet/archive` once compressed, unless they are `inUse`. */
export interface Compaction {
  dryRun: boolean;
  retention: NonNullable<Spec["events"]["retention"]> | null;
  rotated: { segment: string; bytes: number } | null;
  compressed: string[];
  /** Segments that were left as they are, because a process still has them open for writing. */
  inUse: string[];
  expired: {
    /** ISO 8601. The events before it are gone. */
    before: string;
    events: number;
    droppedSegments: string[];
    /** The first segment that is left. It begins with the snapshot. */
    snapshotSegment: string;
    snapshotFiles: number;
  } | null;
  blobs: {
    dropped: number;
    bytes: number;
    /** No event names them, but a writer may be about to. A later compaction looks again. */
    deferred: number;
  };
}

export function changesAnything({ rotated, compressed, expired, blobs }: Compaction): boolean {
  return rotated !== null || compressed.length > 0 || expired !== null || blobs.dropped > 0;
}
