import { type BirpcReturn, createBirpc } from "birpc";
import { channelTo, startWorker } from "../../base/worker-thread.js";
import type { DiagnosisApi, DiagnosisEvents } from "./diagnosis-protocol.js";

/** A thread that checks and explains. Disposing of it cancels whatever it is doing. */
export class DiagnosisWorker implements Disposable {
  readonly remote: BirpcReturn<DiagnosisApi, DiagnosisEvents>;
  private readonly worker = startWorker("diagnosis");

  constructor(checked: DiagnosisEvents["checked"] = () => {}, onCrash?: (error: Error) => void) {
    this.remote = createBirpc<DiagnosisApi, DiagnosisEvents>(
      { checked },
      {
        ...channelTo(this.worker),
        eventNames: ["follow", "drop"],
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
