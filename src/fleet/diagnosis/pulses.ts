import { existsSync, lstatSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Invocation } from "../../history/checks/ledger/records.js";
import type { Present } from "../../history/checks/present.js";
import { orNothing } from "../../base/or-nothing.js";
import { isDeadProcess } from "../../runtime/typescript/dead-process.js";
import { LIVE_FOLDER } from "../../runtime/typescript/layout.js";
import { isBeating, parseLiveRecord } from "../../runtime/typescript/live-record.js";
import { segmentFault } from "../../runtime/typescript/path-template.js";

const MAX_RECORD_BYTES = 4096;

export interface Pulses {
  pulses: Present["pulses"];
  /** When to look again, because a process seems gone and its next heartbeat is not due yet. */
  settledAt: number;
}

/** The heartbeat decides. A missing pid only shortens the wait to one lease, since it may be another container's. */
export function takePulses(root: string, invocations: Invocation[], specLeaseMs: number, now: number): Pulses {
  const folder = join(root, LIVE_FOLDER);
  const keepsHeartbeats = existsSync(folder);
  const result: Pulses = { pulses: new Map(), settledAt: 0 };
  for (const invocation of invocations) {
    const { id: eventId, invocation: id } = invocation.first;
    const path = keepsHeartbeats && id !== undefined && !segmentFault(id) ? join(folder, id) : undefined;
    const stats = path === undefined ? undefined : orNothing(() => lstatSync(path, { throwIfNoEntry: false }));
    if (!path || !stats?.isFile()) {
      result.pulses.set(invocation, path && eventId !== undefined ? "stopped" : "unknown");
      continue;
    }
    const text = stats.size <= MAX_RECORD_BYTES ? orNothing(() => readFileSync(path, "utf8")) : undefined;
    const record = parseLiveRecord(text ?? "");
    const leaseMs = record?.leaseMs ?? specLeaseMs;
    const seemsGone = record?.host === hostname() && isDeadProcess(record.pid);
    const dueAt = stats.mtimeMs + leaseMs;
    const beats = seemsGone ? now <= dueAt : isBeating({ leaseMs }, stats.mtimeMs, now);
    if (seemsGone && beats) result.settledAt = Math.max(result.settledAt, dueAt);
    result.pulses.set(invocation, beats ? "beating" : "stopped");
  }
  return result;
}
