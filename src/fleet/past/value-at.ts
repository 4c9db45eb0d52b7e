import { decodeText } from "../../base/decode-text.js";
import { countOf } from "../../base/quantities.js";
import { Refusal } from "../../base/refusal.js";
import { fileAtMoment, fileAtPosition, type PastFile } from "../../history/replay/file-at.js";
import { FileHistory, UNWRITTEN } from "../../history/replay/file-history.js";
import type { Revision } from "../../history/replay/logged-event.js";
import { RecordHistory, type StoredRecord } from "../../history/replay/record-history.js";
import { layoutJson } from "../../log/records/layout-json.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { splitMembers } from "../../runtime/typescript/json-members.js";
import { soundObject } from "../../runtime/typescript/piece-format.js";
import { momentOf } from "./moment.js";
import type { Point } from "./point.js";
import { type Past, pieceTarget, type Target } from "./target.js";
import { orNothing } from "../../base/or-nothing.js";

/** What a target held at a point. */
export interface PastValue {
  /** The whole file, or the JSON of the piece's key. Null if it had no value. */
  bytes: Buffer | null;
  /** The revision of its file. Unset if what is on disk is no logged revision. */
  rev?: number;
  /** The commit that last wrote it, which has its status. */
  write?: Revision;
  caveats: string[];
}

/** The same piece in the run that a point names. */
export function targetAt(target: Target, point: Point): Target {
  const { piece, run, name } = target;
  return point.kind === "run" && piece && run !== undefined ? pieceTarget(piece, point.run, name) : target;
}

/** Throws `UnknownHistory` if history cannot tell. `run` says whose start `before:AGENT` means. */
export function valueAt(past: Past, asked: Target, point: Point, run?: string): PastValue {
  const target = targetAt(asked, point);
  if (target.format === "records") {
    const appends = new RecordHistory(past.history, target.file);
    const value = valueOfRecords(recordsAt(past, appends, target, point, run));
    return point.kind === "now" ? { ...value, caveats: skippedCaveats(appends) } : value;
  }
  const revisions = new FileHistory(past.history, target.file);
  return valueIn(revisions, target, fileAt(past, revisions, target, point, run));
}

/** `position` is unset for content that is not in the log. */
type FoundFile = Omit<PastFile, "position"> & { position?: number };

export function fileAt(past: Past, revisions: FileHistory, target: Target, point: Point, run?: string): FoundFile {
  if (point.kind === "now") {
    const bytes = past.history.stored.content(target.file);
    const logged = revisions.last === UNWRITTEN ? null : revisions.revision(revisions.last).after;
    return { bytes, isExact: true, caveats: [], position: contentHash(bytes) === logged ? revisions.last : undefined };
  }
  if (point.kind === "revision" && point.of === undefined) {
    return fileAtPosition(revisions, revisions.positionOf(point.rev));
  }
  const moment = momentOf(past, point, run ?? target.run);
  // Runs may overlap, so a run's value is its own last write, and not what another had put there by its end.
  const own = point.kind === "run" ? revisions.lastInRun(target.piece?.name, point.run) : UNWRITTEN;
  if (own === UNWRITTEN) return fileAtMoment(revisions, moment);
  revisions.requireNoneLost(own, moment);
  return fileAtPosition(revisions, own);
}

export function valueIn(
  revisions: FileHistory,
  { piece, file }: Target,
  { bytes, position, caveats }: FoundFile,
): PastValue {
  const rev = position === undefined ? undefined : revisions.revAt(position);
  const written = position === undefined ? UNWRITTEN : revisions.lastWriteOf(piece?.name, position);
  const write = written === UNWRITTEN ? undefined : revisions.revision(written);
  const lostSince = position === undefined ? 0 : rev! - revisions.revAt(written) - (position - written);
  if (lostSince > 0 && write && !write.isSnapshot) {
    caveats.push(`The log lacks some revisions of ${file} after ${write.rev}, so the status of this value is unsure.`);
  }
  if (piece?.key === undefined || !bytes) return { bytes, rev, write, caveats };
  const member = splitMembers(soundObject(bytes, rev === undefined ? file : `${file} at revision ${rev}`)).get(
    piece.key,
  );
  return { bytes: member === undefined ? null : Buffer.from(`${layoutJson(member, "  ")}\n`), rev, write, caveats };
}

export function recordsAt(
  past: Past,
  appends: RecordHistory,
  target: Target,
  point: Point,
  run?: string,
): StoredRecord[] {
  if (point.kind === "now") return appends.records;
  if (point.kind === "revision" && point.of === undefined) return appends.first(point.rev);
  return appends.at(momentOf(past, point, run ?? target.run));
}

function skippedCaveats({ file, skippedLines: [first, ...others] }: RecordHistory): string[] {
  if (first === undefined) return [];
  const more = others.length > 0 ? `, with ${countOf(others.length, "other")}` : "";
  return [
    `Line ${first} of ${file} is left out${more}: each line must be one whole JSON value, and end with LF or CRLF.`,
  ];
}

export function valueOfRecords(records: StoredRecord[]): PastValue {
  const bytes = records.length === 0 ? null : Buffer.from(records.map(({ text }) => `${text}\n`).join(""));
  return { bytes, rev: records.length, caveats: [] };
}

/** A value as text to read or compare. JSON has one layout, so that only what matters differs. */
export function displayText({ format }: Target, bytes: Buffer | null): string {
  if (!bytes) return "";
  const text = format === "binary" ? "\0" : decodeText(bytes);
  if (text.includes("\0")) return `Binary, ${bytes.length} bytes, SHA-256 ${contentHash(bytes)}\n`;
  return format === "json" && isJson(text) ? `${layoutJson(text, "  ")}\n` : text;
}

/** A value as one JSON text, with its numbers as they are written. */
export function jsonTextOf({ format, file }: Target, bytes: Buffer): string {
  if (format === "binary") return JSON.stringify({ bytes: bytes.length, base64: bytes.toString("base64") }, null, 2);
  const text = decodeText(bytes);
  if (format === "text") return JSON.stringify(text);
  if (format === "records") return layoutJson(`[${text.trimEnd().replaceAll("\n", ",")}]`, "  ");
  if (isJson(text)) return layoutJson(text, "  ");
  throw new Refusal(`${file} does not hold JSON at that point. To see its text, leave out --json.`);
}

function isJson(text: string): boolean {
  return orNothing((): unknown => JSON.parse(text)) !== undefined;
}
