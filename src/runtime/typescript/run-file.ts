import { randomBytes } from "node:crypto";
import { NewerFormatError } from "./errors.js";
import { RUN_FILE } from "./layout.js";

export const DEFAULT_RUN = "default";

/** Format 1 is the id on a line of its own, so that a shell can read it. Later ones begin `{"format":N`. */
export function encodeRunFile(id: string): string {
  return `${id}\n`;
}

/** The current run's id. Undefined if the file is blank. */
export function parseRunFile(text: string): string | undefined {
  const id = text.trim();
  const format = /^\{\s*"format"\s*:\s*(\d+)/.exec(id)?.[1];
  if (format !== undefined) throw new NewerFormatError(RUN_FILE, Number(format));
  return id || undefined;
}

/** `20260301-030002-9f3a1c`: ids sort by the time, in UTC, at which their runs began. */
export function newRunId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${randomBytes(3).toString("hex")}`;
}
