import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../base/refusal.js";
import { loadSpec } from "../../spec/spec-file.js";
import type { Compaction } from "./compaction.js";
import { compact, type CompactOptions } from "./compactor.js";

export interface CompactJob extends CompactOptions {
  file: string;
  text: string;
  root: string;
}

export type CompactOutcome = { compaction: Compaction } | { failure: string };

const { file, text, root, ...options } = workerData as CompactJob;
try {
  const compaction = await compact({ ...loadSpec(file, text), root }, options);
  parentPort?.postMessage({ compaction } satisfies CompactOutcome);
} catch (error) {
  parentPort?.postMessage({ failure: messageOf(error) } satisfies CompactOutcome);
}
