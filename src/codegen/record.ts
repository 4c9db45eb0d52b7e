import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../base/decode-text.js";
import { isObject, jsonText } from "../runtime/typescript/json-value.js";
import { type Manifest, type Origin, RECORD_FILE } from "../runtime/typescript/manifest.js";
import { NOTICE } from "./language.js";

/** What a generated folder says of itself: where it came from, which files are the generator's, and the spec as it was. */
export interface GenerationRecord {
  language: string;
  origin: Origin;
  files: string[];
  manifest: Manifest;
}

export function recordText(record: GenerationRecord): string {
  return `${jsonText({ $comment: NOTICE, ...record }, 2)}\n`;
}

/** Undefined if the folder has no record, or a damaged one. */
export function readRecord(out: string): GenerationRecord | undefined {
  try {
    const record: unknown = JSON.parse(decodeText(readFileSync(join(out, RECORD_FILE))));
    const whole =
      isObject(record) &&
      isObject(record.manifest) &&
      isObject(record.origin) &&
      typeof record.origin.spec === "string" &&
      Array.isArray(record.files) &&
      record.files.every((file) => typeof file === "string");
    return whole ? (record as unknown as GenerationRecord) : undefined;
  } catch {
    return undefined;
  }
}
