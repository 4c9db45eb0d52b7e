// What stands in for a model and its tools, so that the example needs no key.
import { setTimeout } from "node:timers/promises";
import type { Progress } from "../generated/fleet/index.js";

const BEAT_MS = Number(process.env.BEAT_MS ?? 350);

/** Takes about as long as a person needs to see the last change. */
export function think(beats = 1): Promise<void> {
  return setTimeout(beats * BEAT_MS);
}

export const FINDINGS = [
  {
    claim: "A starter is flour and water, fermented by wild yeast and bacteria.",
    source: "notes/basics",
    confidence: 0.95,
  },
  { claim: "Feed it equal weights of flour and water once a day.", source: "notes/feeding", confidence: 0.8 },
  { claim: "It is ready when it doubles within eight hours of a feed.", source: "notes/readiness", confidence: 0.85 },
];

export class RateLimitError extends Error {
  override name = "RateLimitError";
}

/** One page of search results. SEARCH_QUOTA is how many the provider will give tonight. */
export async function search(page: number): Promise<(typeof FINDINGS)[number]> {
  await think();
  if (page >= Number(process.env.SEARCH_QUOTA ?? Infinity)) throw new RateLimitError("429 Too Many Requests");
  return FINDINGS[page];
}

/** The change to `progress` that ticks off a step. */
export function finished(step: Progress["completed"][number]): (progress: Progress) => Progress {
  return (progress) => ({
    ...progress,
    completed: [...progress.completed, step],
    pending: progress.pending.filter((other) => other !== step),
  });
}
