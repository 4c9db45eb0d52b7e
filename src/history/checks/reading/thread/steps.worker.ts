import { parentPort, workerData } from "node:worker_threads";
import { Dialect } from "../../../../log/dialect/dialect.js";
import { LogFile } from "../../../../log/records/log-file.js";
import { StepCursor } from "../step-cursor.js";
import type { Reached, StepsJob } from "./read-in-thread.js";
import { BATCH_STEPS, BatchWriter, SLOTS } from "./step-batch.js";

const { file, path, rules, schemas, memory, taken, ...options } = workerData as StepsJob;
const cursor = new StepCursor(new LogFile(file.descriptor, file.size, file.isArray), path, new Dialect(rules), options);
let misfits = 0;
// The validator is slow to load, and most logs need none.
const check = schemas && (await import("../../event-schemas/event-misfits.js")).eventCheck(schemas, () => misfits++);

/** False once the log has ended. */
function fill(writer: BatchWriter): boolean {
  while (writer.batch.count < BATCH_STEPS) {
    const step = cursor.next();
    if (!step) return false;
    misfits = 0;
    check?.(step);
    writer.add(step, misfits === 0);
  }
  return true;
}

for (let sent = 0, hasMore = true; hasMore; sent++) {
  while (Atomics.load(taken, 0) === sent - SLOTS) Atomics.wait(taken, 0, sent - SLOTS);
  const writer = new BatchWriter(memory, sent % SLOTS);
  hasMore = fill(writer);
  parentPort!.postMessage(writer.batch);
}
const { offset, line, waiting } = cursor.rows;
parentPort!.postMessage({ offset, line, waiting } satisfies Reached);
