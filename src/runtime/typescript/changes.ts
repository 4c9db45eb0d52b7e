import { setTimeout as sleep } from "node:timers/promises";
import type { WaitOptions } from "./api.js";
import { CorruptStateError, UsageError, WaitTimeoutError } from "./errors.js";
import type { Stored } from "./piece-reader.js";

/** An editor that saves in place leaves the file broken for a moment. */
const SAVE_IN_PLACE_MS = 200;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A piece, as far as watching it goes. */
export interface Source {
  subject: string;
  ended: AbortSignal;
  subscribe(onChange: () => void): () => void;
  load(): Promise<Stored>;
  /** Undefined if there is nothing to hand over: no value, or a partial one. */
  valueOf(stored: Stored): unknown;
  delivered(stored: Stored): void;
}

export function changesOf(
  source: Source,
  isNew: (stored: Stored) => boolean,
  signal: AbortSignal | undefined,
): AsyncIterableIterator<unknown> {
  const stop = new AbortController();
  const signals = [source.ended, stop.signal, ...(signal ? [signal] : [])];

  async function* values(): AsyncGenerator<unknown, undefined> {
    for await (const stored of loads(source, signals)) {
      if (!isNew(stored)) continue;
      isNew = (next) => next.version !== stored.version;
      const value = source.valueOf(stored);
      if (value === undefined) continue;
      source.delivered(stored);
      yield value;
    }
    return undefined;
  }

  // A generator's own `return` would queue behind a `next` that is still waiting for a change.
  const generator = values();
  const iterator: AsyncIterableIterator<unknown> = {
    next: () => generator.next(),
    return: () => {
      stop.abort();
      return generator.return(undefined);
    },
    [Symbol.asyncIterator]: () => iterator,
  };
  return iterator;
}

export async function firstFitting(
  source: Source,
  predicate: (value: unknown) => unknown,
  { timeoutMs = Infinity, signal }: WaitOptions,
): Promise<unknown> {
  if (!(timeoutMs >= 0)) throw new UsageError(`timeoutMs must be 0 or more, but is ${timeoutMs}.`);
  const timeout = new AbortController();
  const timer = timeoutMs <= LONGEST_TIMER_MS ? setTimeout(() => timeout.abort(), timeoutMs) : undefined;
  const cancellations = [source.ended, ...(signal ? [signal] : [])];
  let lastSeen = "It has no value";
  try {
    for await (const stored of loads(source, cancellations, timeout.signal)) {
      const value = source.valueOf(stored);
      if (value !== undefined && (await predicate(value))) {
        source.delivered(stored);
        return value;
      }
      if (value !== undefined) lastSeen = `Version ${stored.version} does not fit`;
      else lastSeen = stored.status === "partial" ? "It is partial, and allowPartial is not set" : "It has no value";
    }
  } finally {
    clearTimeout(timer);
  }
  for (const cancellation of cancellations) cancellation.throwIfAborted();
  throw new WaitTimeoutError(`Waited ${timeoutMs} ms for ${source.subject}. ${lastSeen}.`);
}

/** The piece now, and again whenever it may have changed. `signals` end it at once, `timeout` after the load in hand. */
async function* loads(source: Source, signals: AbortSignal[], timeout?: AbortSignal): AsyncGenerator<Stored> {
  const stopped = () => signals.some((signal) => signal.aborted);
  if (stopped()) return;
  let changed = true;
  let wake = () => {};
  const unsubscribe = source.subscribe(() => {
    changed = true;
    wake();
  });
  // Letting go here, not only in `finally`, also covers an iterator that its consumer has abandoned.
  const stop = () => {
    unsubscribe();
    wake();
  };
  const endings = timeout ? [...signals, timeout] : signals;
  for (const signal of endings) signal.addEventListener("abort", stop);
  try {
    do {
      if (!changed) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      changed = false;
      const stored = await loadPatiently(source);
      if (!stopped()) yield stored;
    } while (!stopped() && !timeout?.aborted);
  } finally {
    unsubscribe();
    for (const signal of endings) signal.removeEventListener("abort", stop);
  }
}

async function loadPatiently(source: Source): Promise<Stored> {
  try {
    return await source.load();
  } catch (error) {
    if (!(error instanceof CorruptStateError)) throw error;
    await sleep(SAVE_IN_PLACE_MS);
    return source.load();
  }
}
