const MIB = 1024 * 1024;

/** Arrays and objects inside one another, in one value. */
export const MAX_DEPTH = 128;
/** One JSON value, as it is saved. */
export const MAX_JSON_BYTES = 16 * MIB;
/** A text or binary piece, an attachment, or a JSON file with all its keys. */
export const MAX_FILE_BYTES = 64 * MIB;
/** One event, or one record of an append-only piece. */
export const MAX_LINE_BYTES = MIB;
/** A whole append-only piece, when it is read. */
export const MAX_RECORDS_BYTES = 256 * MIB;
export const MAX_NOTE_LENGTH = 4096;
/** A file's name, leaving room for those of its lock and head in the 255 bytes that file systems allow. */
export const MAX_NAME_BYTES = 200;
/** Validation stops after this many problems. */
export const MAX_PROBLEMS = 20;

export function limitText(bytes: number): string {
  return bytes < MIB ? `${bytes / 1024} KiB` : `${bytes / MIB} MiB`;
}
