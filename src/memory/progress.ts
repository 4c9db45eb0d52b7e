import { countOf, formatBytes } from "../base/quantities.js";

const REPORT_EVERY_MS = 1000;

/** A download counts bytes, and its `total` is 0 if the server does not say. Indexing counts passages. */
export type MemoryProgress =
  | { kind: "download"; model: string; file: string; from: string; done: number; total: number }
  | { kind: "index"; collection: string; done: number; total: number };

export type ProgressListener = (progress: MemoryProgress) => void;

export function progressText(progress: MemoryProgress): string {
  const { done, total } = progress;
  if (progress.kind === "index") {
    return `Indexing ${progress.collection}: ${done.toLocaleString("en-US")} of ${countOf(total, "passage")}`;
  }
  const share = total > 0 ? ` of ${formatBytes(total)} (${Math.floor((100 * done) / total)}%)` : "";
  return `Downloading the embedding model ${progress.model} from ${progress.from}: ${formatBytes(done)}${share}`;
}

/** Passes on one report a second, and the last if any went before it. With `atOnce`, the first is not held back. */
export function throttled(listener: ProgressListener, atOnce: boolean): ProgressListener {
  let last = atOnce ? -Infinity : performance.now();
  let begun = false;
  return (progress) => {
    const isLast = progress.done === progress.total;
    if (performance.now() - last < REPORT_EVERY_MS && !(isLast && begun)) return;
    last = performance.now();
    begun = !isLast;
    listener(progress);
  };
}
