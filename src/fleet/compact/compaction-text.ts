import { countOf, formatBytes } from "../../base/quantities.js";
import { changesAnything, type Compaction } from "./compaction.js";

/** One sentence for each thing that was done, or would be. */
export function compactionLines(compaction: Compaction): string[] {
  const { dryRun, retention, rotated, compressed, inUse, expired, blobs } = compaction;
  const did = (will: string, done: string): string => (dryRun ? `Would ${will}` : done);
  const lines: string[] = [];
  if (rotated) lines.push(`${did("rotate", "Rotated")} the log (${formatBytes(rotated.bytes)}) into .fleet/archive.`);
  if (compressed.length > 0) lines.push(`${did("compress", "Compressed")} ${countOf(compressed.length, "segment")}.`);
  if (expired) {
    const events = `${countOf(expired.events, "event")} from before ${expired.before}`;
    const snapshot =
      expired.snapshotFiles > 0 ? `, keeping a snapshot of ${countOf(expired.snapshotFiles, "file")}` : "";
    lines.push(`${did("delete", "Deleted")} ${events}${snapshot}.`);
  }
  if (blobs.dropped > 0) {
    const what = `${countOf(blobs.dropped, "blob")} (${formatBytes(blobs.bytes)})`;
    lines.push(`${did("delete", "Deleted")} ${what} that only expired events used.`);
  }
  if (!changesAnything(compaction)) lines.push(`Nothing to compact${retention ? "." : `: ${NO_RETENTION}`}`);
  if (blobs.deferred > 0) {
    lines.push(
      `${did("leave", "Left")} ${countOf(blobs.deferred, "blob")} that a writer may be using, until next time.`,
    );
  }
  for (const segment of inUse) {
    lines.push(`${did("leave", "Left")} ${segment} as it is, because a process still has it open for writing.`);
  }
  return lines;
}

const NO_RETENTION =
  'the spec sets no retention. Add one under "events", such as "retention": { "rotateAtMegabytes": 64, "keepDays": 30 }.';
