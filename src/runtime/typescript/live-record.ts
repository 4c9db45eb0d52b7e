import { isObject } from "./json-value.js";

const LIVE_FORMAT = 1;

/** An invocation is taken for dead once it has missed this many touches. */
export const MISSED_LEASES = 3;

/** The content of `.fleet/live/<invocation id>`. Its mtime is the heartbeat. */
export interface LiveRecord {
  format: number;
  agent: string;
  run: string;
  pid: number;
  host: string;
  /** ISO 8601, UTC. */
  started: string;
  leaseMs: number;
}

export function encodeLiveRecord(record: Omit<LiveRecord, "format">): string {
  return `${JSON.stringify({ format: LIVE_FORMAT, ...record })}\n`;
}

/** Undefined for a damaged record. A later format with these fields will do: refusing it would take its agent for dead. */
export function parseLiveRecord(text: string): LiveRecord | undefined {
  try {
    const record: unknown = JSON.parse(text);
    if (!isObject(record)) return undefined;
    const { format, agent, run, pid, host, started, leaseMs } = record;
    const whole =
      [agent, run, host, started].every((field) => typeof field === "string") &&
      [format, pid, leaseMs].every((field) => typeof field === "number");
    return whole ? (record as unknown as LiveRecord) : undefined;
  } catch {
    return undefined;
  }
}

/** An id that was read from a file is checked before it becomes part of a path. */
export function isInvocationId(text: string): boolean {
  return /^[\w-]{1,64}$/.test(text);
}

export function isBeating(record: Pick<LiveRecord, "leaseMs">, mtimeMs: number, now: number): boolean {
  return now - mtimeMs <= MISSED_LEASES * record.leaseMs;
}
