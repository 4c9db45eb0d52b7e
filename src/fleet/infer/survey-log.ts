import { relative } from "node:path";
import { countOf, formatBytes } from "../../base/quantities.js";
import { messageOf } from "../../base/refusal.js";
import type { FieldMapping } from "../../log/log-types.js";
import { type LogEvent, readEventBatches } from "../../log/read-events.js";
import { openLog } from "../../log/records/log-file.js";
import { type LogFacts, noteEvent, noFacts } from "./log-facts.js";

/** A log that is too large is read in this many stretches, spread evenly over it. */
const STRETCHES = 16;

export interface LogPlan {
  root: string;
  /** Oldest first. */
  logs: string[];
  mapping?: FieldMapping;
  budgetBytes: number;
  /** What to read when not everything fits: the newest events, or some from all over. */
  sample: "newest" | "spread";
  onEvent?: (event: LogEvent) => void;
}

/** Reads logs within a budget, and gathers who did what. Its notes say what was left unread. */
export async function surveyLog(plan: LogPlan): Promise<LogFacts> {
  const facts = noFacts();
  const chosen: { log: string; size: number; bytes: number }[] = [];
  let left = plan.budgetBytes;
  for (const [index, log] of plan.logs.toReversed().entries()) {
    if (left <= 0) {
      facts.sampled = true;
      facts.notes.push(
        `Only the newest logs were sampled: ${countOf(plan.logs.length - index, "older one")} went unread.`,
      );
      break;
    }
    const size = await sizeOf(log, facts.notes);
    chosen.unshift({ log, size, bytes: Math.min(size, left) });
    left -= size;
  }

  for (const { log, size, bytes } of chosen.filter(({ size }) => size > 0)) {
    const stretches = bytes < size && plan.sample === "spread" ? STRETCHES : 1;
    const length = Math.ceil(bytes / stretches);
    for (let index = stretches - 1; index >= 0; index--) {
      const tailBytes = length + Math.ceil(((size - length) * index) / Math.max(1, stretches - 1));
      await readStretch(log, tailBytes, index === 0 ? Infinity : size - tailBytes + length, plan, facts);
    }
    if (bytes === size) continue;
    facts.sampled = true;
    const part = plan.sample === "spread" ? `${formatBytes(bytes)} from all over it` : `its last ${formatBytes(bytes)}`;
    facts.notes.push(`${relative(plan.root, log)} holds ${formatBytes(size)}, so only a sample was read: ${part}.`);
  }
  return facts;
}

async function readStretch(log: string, tailBytes: number, end: number, plan: LogPlan, facts: LogFacts): Promise<void> {
  for await (const batch of readEventBatches(log, { mapping: plan.mapping, tailBytes, growing: true })) {
    for (const entry of batch) {
      if (entry.offset >= end) return;
      if (entry.kind !== "event") continue;
      noteEvent(facts, entry);
      plan.onEvent?.(entry);
    }
  }
}

/** The size of its text, which for a compressed log is not that of its file. */
async function sizeOf(log: string, notes: string[]): Promise<number> {
  try {
    using file = (await openLog(log))?.file;
    return file?.size ?? 0;
  } catch (error) {
    notes.push(messageOf(error));
    return 0;
  }
}
