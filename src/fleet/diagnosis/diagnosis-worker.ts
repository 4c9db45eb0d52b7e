import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { packagePath } from "../../base/package-path.js";
import type { DiagnosisApi, DiagnosisEvents } from "./diagnosis-protocol.js";

/** A thread that checks and explains. Disposing of it cancels whatever it is doing. */
export class DiagnosisWorker implements Disposable {
  readonly remote: BirpcReturn<DiagnosisApi, DiagnosisEvents>;
  private readonly worker = new Worker(packagePath("dist", "diagnosis.worker.js"), { execArgv: [] });

  constructor(checked: DiagnosisEvents["checked"] = () => {}, onCrash?: (error: Error) => void) {
    this.remote = createBirpc<DiagnosisApi, DiagnosisEvents>(
      { checked },
      {
        post: (message) => this.worker.postMessage(message),
        on: (receive) => this.worker.on("message", receive),
        eventNames: ["follow", "drop"],
        timeout: -1,
      },
    );
    this.worker.on("error", (error: Error) => {
      this.remote.$close(error);
      onCrash?.(error);
    });
  }

  dispose(): void {
    this.remote.$close(new Error("It was cancelled."));
    void this.worker.terminate();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
