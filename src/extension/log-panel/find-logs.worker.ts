// Lists the logs in some folders, and again whenever the list changes. A walk of a large folder would block the host.
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../base/refusal.js";
import { findLogs } from "../../log/find-logs.js";

export type FoundLogs = { logs: string[] } | { problem: string };

const SHORTEST_REST_MS = 1000;
/** However large the folders, looking takes a fiftieth of a core at most. */
const REST_FACTOR = 50;

function find(): FoundLogs {
  try {
    return { logs: [...new Set((workerData as string[]).flatMap((path) => findLogs(path)))] };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

function look(told: string): void {
  const began = performance.now();
  const found = find();
  const text = JSON.stringify(found);
  if (text !== told) parentPort!.postMessage(found);
  setTimeout(() => look(text), Math.max(SHORTEST_REST_MS, REST_FACTOR * (performance.now() - began)));
}

look("");
