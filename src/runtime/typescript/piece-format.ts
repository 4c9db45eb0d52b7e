import { CorruptStateError, StateValidationError } from "./errors.js";
import { joinMembers, splitMembers } from "./json-members.js";
import { makePatch, type PatchOperation, pointerTo } from "./json-patch.js";
import { firstFault, offsetOfPath } from "./json-scanner.js";
import { jsonText } from "./json-value.js";
import { MAX_DEPTH, MAX_FILE_BYTES, MAX_JSON_BYTES } from "./limits.js";
import type { PieceManifest } from "./manifest.js";
import { plainJsonProblem, tooLarge } from "./plain-json.js";
import { type Problem, problemText } from "./problem.js";
import { wrongType } from "./scalar-schemas.js";
import type { Validator } from "./schema-validator.js";
import { decodeText, encodeText, placeOf } from "./text-encoding.js";

/** A value that passed validation, in its saved form: a whole file's bytes, or the text of one key's value. */
export type Encoded = Buffer | string;

/** One piece inside one content of its file. */
export interface Slot {
  present: boolean;
  /** A fresh copy each time. Undefined if the piece is not present. */
  value(): unknown;
  /** The whole file with this value for the piece, or without the piece. */
  replacedBy(encoded: Encoded | undefined): Buffer | null;
  /** Only JSON has patches. */
  patchTo?(value: unknown): PatchOperation[];
  /** The error for a value that breaks the schema, placed in the file. */
  misfit(problem: Problem): CorruptStateError;
}

/** Validates a value and turns it into its saved form, so that changing the value afterwards changes nothing. */
export function encodeValue(piece: PieceManifest, value: unknown, validate: Validator): Encoded {
  const problem = FORMAT_PROBLEMS[piece.format](value);
  const problems = problem ? [problem] : piece.format === "binary" ? [] : validate(value);
  if (problems.length > 0) throw new StateValidationError(piece.name, problems);

  const encoded = savedForm(piece, value);
  const limit = piece.format === "json" ? MAX_JSON_BYTES : MAX_FILE_BYTES;
  if (Buffer.byteLength(encoded) > limit) throw new StateValidationError(piece.name, [tooLarge(limit)]);
  return encoded;
}

const FORMAT_PROBLEMS: Record<PieceManifest["format"], (value: unknown) => Problem | undefined> = {
  json: plainJsonProblem,
  text: textProblem,
  binary: bytesProblem,
};

export function textProblem(value: unknown): Problem | undefined {
  if (typeof value !== "string") return plainJsonProblem(value) ?? { path: [], message: wrongType(["string"], value) };
  if (value.length > MAX_FILE_BYTES) return tooLarge(MAX_FILE_BYTES);
  const half = value.search(/\p{Cs}/u);
  return half < 0
    ? undefined
    : { path: [], message: `has half of a surrogate pair at ${half}, which UTF-8 cannot hold` };
}

export function bytesProblem(value: unknown): Problem | undefined {
  const isBytes = ArrayBuffer.isView(value) && Object.prototype.toString.call(value) === "[object Uint8Array]";
  if (!isBytes) return { path: [], message: "must be bytes: a Uint8Array or a Buffer" };
  return value.byteLength > MAX_FILE_BYTES ? tooLarge(MAX_FILE_BYTES) : undefined;
}

function savedForm(piece: PieceManifest, value: unknown): Encoded {
  if (piece.format === "binary") return Buffer.from(value as Uint8Array);
  if (piece.format === "text") return encodeText(value as string);
  if (piece.key === undefined) return Buffer.from(`${jsonText(value, 2)}\n`);
  // Printing it inside a list indents it as deep as it will stand in the file.
  return jsonText([value], 2).slice("[\n  ".length, -"\n]".length);
}

/** Throws `CorruptStateError` if the content does not parse. `sound` vouches that it does, which spares the scan. */
export function openSlot(piece: PieceManifest, file: string, content: Buffer | null, sound: boolean): Slot {
  if (piece.key !== undefined) return keySlot(piece, piece.key, file, content, sound);
  const whole: Slot = {
    present: content !== null,
    value: () => (content ? new Uint8Array(content) : undefined),
    replacedBy: (encoded) => (encoded as Buffer | undefined) ?? null,
    misfit: (problem) => misfit(piece, file, "", 0, problem),
  };
  if (content === null || piece.format === "binary") return whole;
  if (piece.format === "text") {
    const text = decodeText(content, file);
    return { ...whole, value: () => text };
  }
  const text = sound ? content.toString() : soundJson(content, file, MAX_DEPTH);
  return {
    ...whole,
    value: () => JSON.parse(text) as unknown,
    patchTo: (value) => makePatch(JSON.parse(text), value),
    misfit: (problem) => misfit(piece, file, text, offsetOfPath(text, problem.path), problem),
  };
}

function keySlot(piece: PieceManifest, key: string, file: string, content: Buffer | null, sound: boolean): Slot {
  const text = content === null ? "{}" : sound ? content.toString() : soundObject(content, file);
  const members = splitMembers(text);
  const valueText = members.get(key);
  const value = () => (valueText === undefined ? undefined : (JSON.parse(valueText) as unknown));
  return {
    present: valueText !== undefined,
    value,
    replacedBy: (encoded) => {
      if (encoded === undefined && content === null) return null;
      if (encoded === undefined) members.delete(key);
      else members.set(key, encoded as string);
      const bytes = Buffer.from(joinMembers(members));
      if (bytes.length > MAX_FILE_BYTES) throw new StateValidationError(file, [tooLarge(MAX_FILE_BYTES)]);
      return bytes;
    },
    patchTo: (next) => makePatch(value(), next, pointerTo("", key)),
    misfit: (problem) => misfit(piece, file, text, offsetOfPath(text, [key, ...problem.path]), problem),
  };
}

/** The text of a JSON file that anybody may have saved, with plain newlines. */
export function soundJson(content: Buffer, file: string, maxDepth: number): string {
  const text = decodeText(content, file).replaceAll("\r\n", "\n");
  const fault = firstFault(text, maxDepth);
  if (fault) throw new CorruptStateError(file, placeOf(text, fault.offset), fault.reason);
  return text;
}

export function soundObject(content: Buffer, file: string): string {
  const text = soundJson(content, file, MAX_DEPTH + 1);
  const start = text.search(/\S/);
  if (text[start] === "{") return text;
  throw new CorruptStateError(file, placeOf(text, start), "It must hold an object, since pieces are its keys");
}

function misfit(piece: PieceManifest, file: string, text: string, offset: number, problem: Problem): CorruptStateError {
  return new CorruptStateError(file, placeOf(text, offset), misfitReason(piece, problem));
}

export function misfitReason(piece: PieceManifest, problem: Problem): string {
  return `It does not fit the schema of ${piece.name}: ${problemText(problem)}`;
}
