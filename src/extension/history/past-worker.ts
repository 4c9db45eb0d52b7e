import type { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { channelTo, startWorker } from "../../base/worker-thread.js";
import type { PastCalls } from "../../fleet/past/past.worker.js";

/** A notification shows only for work that takes longer than this, as the first look at a long log does. */
const QUIET_MS = 1500;

/** A thread that reads history. It starts with the first call, and again after it has been stopped. */
export class PastWorker implements vscode.Disposable {
  private running?: { worker: Worker; calls: BirpcReturn<PastCalls> };

  get calls(): BirpcReturn<PastCalls> {
    this.running ??= this.start();
    return this.running.calls;
  }

  /** Makes a call that a person waits for. If it is slow, progress shows, and cancelling that stops the worker. */
  ask<Answer>(
    call: (calls: BirpcReturn<PastCalls>) => Promise<Answer>,
    title = "Reading the fleet's history",
  ): Promise<Answer> {
    const answer = call(this.calls);
    const showProgress = (): void => {
      const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      void vscode.window.withProgress(options, (_progress, token) => {
        token.onCancellationRequested(() => this.dispose());
        return answer.catch(() => undefined);
      });
    };
    const timer = setTimeout(showProgress, QUIET_MS);
    return answer.finally(() => clearTimeout(timer));
  }

  dispose(reason = "Reading the history was cancelled."): void {
    this.running?.calls.$close(new Refusal(reason));
    void this.running?.worker.terminate();
    this.running = undefined;
  }

  private start(): NonNullable<PastWorker["running"]> {
    const worker = startWorker("past");
    worker.on("error", (error) => this.dispose(`Reading the history failed: ${error.message}`));
    const calls = createBirpc<PastCalls>({}, channelTo(worker));
    return { worker, calls };
  }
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
