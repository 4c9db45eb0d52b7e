import { isContentHash } from "./content-hash.js";
import { NewerFormatError } from "./errors.js";
import type { FleetEvent, Status } from "./event.js";
import { isObject } from "./json-value.js";

const HEAD_FORMAT = 1;

/** What the last commit of one piece left. */
export interface PieceRecord {
  /** The revision that last wrote the piece. */
  version: number;
  agent: string;
  /** Null after an outside edit. */
  run: string | null;
  /** Null after an outside edit or a deletion. */
  status: Status | null;
  note?: string;
  /** The fingerprint of the schema that the value was validated against, which spares a reader doing it again. */
  checked?: string;
}

/** A file's revision, and what it holds. */
export interface Head {
  rev: number;
  /** Of the whole file; null if it is absent. */
  hash: string | null;
  pieces: Record<string, PieceRecord>;
}

/** The head as it is saved: with the event of its commit. */
export interface SavedHead extends Head {
  format: number;
  event: FleetEvent;
}

/** One JSON object whose second line is the event, so that any successor can log the very same bytes. */
export function encodeHead({ rev, hash, pieces }: Head, eventLine: string): string {
  const members = JSON.stringify({ format: HEAD_FORMAT, rev, hash, pieces }).slice(0, -1);
  return `${members},"event":\n${eventLine}\n}\n`;
}

export function eventLineOf(headText: string): string {
  return headText.split("\n")[1] ?? "";
}

/** Undefined for a damaged head. Throws `NewerFormatError`, naming `file`, for one from a later release. */
export function parseHead(text: string, file = "The head"): SavedHead | undefined {
  let head: unknown;
  try {
    head = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!isObject(head)) return undefined;
  const { format, rev, hash, pieces, event } = head;
  if (typeof format === "number" && format > HEAD_FORMAT) throw new NewerFormatError(file, format);
  const whole =
    format === HEAD_FORMAT &&
    Number.isSafeInteger(rev) &&
    (hash === null || isContentHash(hash)) &&
    isObject(pieces) &&
    Object.values(pieces).every((piece) => isObject(piece) && Number.isSafeInteger(piece["version"])) &&
    isObject(event);
  return whole ? (head as unknown as SavedHead) : undefined;
}
