import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import * as vscode from "vscode";
import { packagePath } from "../../base/package-path.js";
import { Refusal } from "../../base/refusal.js";
import type { PastCalls } from "../../fleet/past/past.worker.js";

/** A thread that reads history. It starts with the first call, and again after it has been stopped. */
export class PastWorker implements vscode.Disposable {
  private running?: { worker: Worker; calls: BirpcReturn<PastCalls> };

  get calls(): BirpcReturn<PastCalls> {
    this.running ??= this.start();
    return this.running.calls;
  }

  dispose(reason = "Reading the history was cancelled."): void {
    this.running?.calls.$close(new Refusal(reason));
    void this.running?.worker.terminate();
    this.running = undefined;
  }

  private start(): NonNullable<PastWorker["running"]> {
    const worker = new Worker(packagePath("dist", "past.worker.js"));
    worker.on("error", (error) => this.dispose(`Reading the history failed: ${error.message}`));
    const calls = createBirpc<PastCalls>(
      {},
      { post: (message) => worker.postMessage(message), on: (listener) => worker.on("message", listener), timeout: -1 },
    );
    return { worker, calls };
  }
}

/** A notification shows only for work that takes longer than this, as the first look at a long log does. */
const QUIET_MS = 1500;

/** Waits for a worker's answer. If that is slow, progress shows, and cancelling it stops the worker. */
export function patiently<Answer>(worker: PastWorker, title: string, answer: Promise<Answer>): Promise<Answer> {
  const showProgress = (): void => {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (_progress, token) => {
      token.onCancellationRequested(() => worker.dispose());
      return answer.catch(() => undefined);
    });
  };
  const timer = setTimeout(showProgress, QUIET_MS);
  return answer.finally(() => clearTimeout(timer));
}

/** For work that must not be stopped by the cancelling of other work, or must not hold it up. */
export async function inOwnWorker<Answer>(work: (worker: PastWorker) => Promise<Answer>): Promise<Answer> {
  const worker = new PastWorker();
  try {
    return await work(worker);
  } finally {
    worker.dispose();
  }
}
