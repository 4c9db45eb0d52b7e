import type { WaitOptions, WatchOptions } from "./api.js";
import { changesOf, firstFitting, type Source } from "./changes.js";
import type { LiveInvocation } from "./live-invocation.js";
import type { Stored } from "./piece-reader.js";
import { promised } from "./turns.js";

/** A value that a layer works out from the records of some files. */
export interface Folded<T> {
  invocation: LiveInvocation;
  /** What is being waited for, as a message names it. */
  subject: string;
  paths: readonly string[];
  /** Also look this often, for a value that time alone can change. */
  everyMs?: number;
  now(): T;
  /** Called when the agent is given the value. */
  delivered?(): void;
}

/** As a piece's `watch`. Records that leave the value as it was wake nobody. */
export function watchFolded<T>(folded: Folded<T>, options: WatchOptions): AsyncIterableIterator<T> {
  const { source, look } = sourceOf(folded);
  const before = options.includeCurrent ? undefined : look().version;
  return changesOf(source, ({ version }) => version !== before, options.signal) as AsyncIterableIterator<T>;
}

/** As a piece's `waitFor`. */
export function waitForFolded<T>(folded: Folded<T>, fits: (value: T) => unknown, options: WaitOptions): Promise<T> {
  return firstFitting(sourceOf(folded).source, (value) => fits(value as T), options) as Promise<T>;
}

function sourceOf<T>(folded: Folded<T>): { source: Source; look: () => Stored } {
  const { invocation, subject, paths, everyMs } = folded;
  let version = 0;
  let last: string | undefined;

  function look(): Stored {
    const value = folded.now();
    const text = JSON.stringify(value);
    if (text !== last) version++;
    last = text;
    return { value, version, status: null };
  }

  function subscribe(onChange: () => void): () => void {
    const stops = paths.map((path) => invocation.store.watch(path, onChange));
    const timer = everyMs === undefined ? undefined : setInterval(onChange, everyMs);
    return () => {
      clearInterval(timer);
      for (const stop of stops) stop();
    };
  }

  const load = () => promised(look);
  const delivered = () => folded.delivered?.();
  return {
    look,
    source: { subject, ended: invocation.signal, subscribe, load, valueOf: ({ value }) => value, delivered },
  };
}
