import { basename, dirname, join } from "node:path";

/** The runtime's own files, relative to the root. */
export const FLEET_FOLDER = ".fleet";
export const RUN_FILE = ".fleet/run";
export const LIVE_FOLDER = ".fleet/live";
export const BLOB_FOLDER = ".fleet/blobs";
export const ARCHIVE_FOLDER = ".fleet/archive";
export const WRITTEN_FOLDER = ".fleet/written";
export const TEMPORARY_FOLDER = ".fleet/tmp";
export const SPARE_TOKEN = ".fleet/spare";

/** `results/a.json` → `results/.a.json.head`. */
export function headPath(file: string): string {
  return join(dirname(file), `.${basename(file)}.head`);
}

/** `a.json.lock`, or `.a.json.lock` when `locks.foreign` leaves the first name to `flock`. */
export function lockPath(file: string, foreign?: string): string {
  return foreign === "flock" ? join(dirname(file), `.${basename(file)}.lock`) : `${file}.lock`;
}

export function isLogSegment(name: string): boolean {
  return !name.startsWith(".") && /\.jsonl(\.gz)?$/.test(name);
}
