import { on } from "node:events";
import { startWorker } from "../../../../base/worker-thread.js";
import type { Dialect, DialectRules } from "../../../../log/dialect/dialect.js";
import { toEntry } from "../../../../log/dialect/log-event.js";
import type { FileHandle, LogFile } from "../../../../log/records/log-file.js";
import type { CursorOptions, RowCursor } from "../../../../log/records/row-cursor.js";
import type { EventSchemas } from "../../event-schemas/event-misfits.js";
import type { Source, Step } from "../../step.js";
import { parsedStep } from "../parsed-step.js";
import { type Batch, BatchReader, SHARED_BYTES } from "./step-batch.js";

export interface Stretch extends Pick<CursorOptions, "from" | "line" | "growing"> {
  path: string;
  schemas: EventSchemas | undefined;
}

export interface StepsJob extends Stretch {
  file: FileHandle;
  rules: DialectRules;
  memory: SharedArrayBuffer;
  /** How many batches have been taken. */
  taken: Int32Array;
}

/** Where reading stopped. */
export type Reached = Pick<RowCursor, "offset" | "line" | "waiting">;

/** Has a second thread read the steps while this one takes them, which halves the time for a long log. */
export async function readInThread(
  file: LogFile,
  dialect: Dialect,
  stretch: Stretch,
  take: (step: Step) => void,
  signal?: AbortSignal,
): Promise<Reached> {
  const { descriptor, size, isArray } = file;
  const [memory, taken] = [new SharedArrayBuffer(SHARED_BYTES), new Int32Array(new SharedArrayBuffer(4))];
  const workerData: StepsJob = { ...stretch, file: { descriptor, size, isArray }, rules: dialect.rules, memory, taken };
  const worker = startWorker("steps", workerData);

  function parse({ log, line, offset, bytes: length }: Step): Source {
    const text = file.read(offset, length).toString();
    return parsedStep(toEntry({ kind: "event", line, offset, length, text }, log, dialect)).source!;
  }
  const reader = new BatchReader(memory, stretch.path, parse);
  try {
    for await (const [message] of on(worker, "message", { signal }) as AsyncIterable<[Batch | Reached]>) {
      if ("offset" in message) return message;
      reader.read(message, take);
      Atomics.add(taken, 0, 1);
      Atomics.notify(taken, 0);
    }
    throw new Error(`The thread that read ${stretch.path} ended early.`);
  } finally {
    // The caller closes the file.
    await worker.terminate();
  }
}
