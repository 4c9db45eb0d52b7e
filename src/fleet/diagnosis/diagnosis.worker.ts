import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { messageOf } from "../../base/refusal.js";
import { channelTo } from "../../base/worker-thread.js";
import type { DiagnosisApi, DiagnosisEvents } from "./diagnosis-protocol.js";
import { explain } from "./explain.js";
import { FleetDiagnosis, withAllLogs } from "./fleet-logs.js";
import { liveReport, pauseAfter } from "./live-report.js";
import type { Subject } from "./subject.js";

/** Agents die and leases run out with no change on disk, so this polls. However large the fleet, that takes a twentieth of a core. */
const SHORTEST_REST_MS = 500;
const REST_FACTOR = 20;
const LONGEST_REST_MS = 30_000;
/** A busy log is also read during a long rest. A backlog would start a second thread, which begins cold each time. */
const READ_EVERY_MS = 2000;

const followed = new Map<string, AbortController>();

const api: DiagnosisApi = {
  follow(subject) {
    const stop = new AbortController();
    api.drop(subject.outline.id);
    followed.set(subject.outline.id, stop);
    void keepChecking(subject, stop.signal);
  },
  drop(fleetId) {
    followed.get(fleetId)?.abort();
    followed.delete(fleetId);
  },
  explain: (subject, question) => explain(withAllLogs(subject)[0]!, question),
};

const host = createBirpc<DiagnosisEvents, DiagnosisApi>(api, {
  ...channelTo(parentPort!),
  eventNames: ["checked"],
});

async function keepChecking(subject: Subject, signal: AbortSignal): Promise<void> {
  let diagnosis: FleetDiagnosis | undefined;
  let told: unknown;
  let dueAt = 0;
  while (!signal.aborted) {
    let rest = SHORTEST_REST_MS;
    try {
      diagnosis ??= new FleetDiagnosis(subject, { signal });
      await diagnosis.catchUp();
      const began = performance.now();
      if (began < dueAt) {
        await sleep(Math.min(dueAt - began, READ_EVERY_MS));
        continue;
      }
      const report = liveReport(await diagnosis.report());
      const news = [report.findings, report.written];
      // The first look reads every file, and says nothing of what the next will cost.
      if (told) rest = Math.min(Math.max(rest, (performance.now() - began) * REST_FACTOR), LONGEST_REST_MS);
      if (!signal.aborted && !isDeepStrictEqual(news, told)) {
        void host.checked(subject.outline.id, report);
        rest = Math.max(rest, pauseAfter(report));
      }
      told = news;
      dueAt = performance.now() + rest;
      rest = Math.min(rest, READ_EVERY_MS);
    } catch (error) {
      // It may have stopped halfway through a batch.
      diagnosis = undefined;
      rest = SHORTEST_REST_MS * REST_FACTOR;
      const problem = messageOf(error);
      if (!signal.aborted && problem !== told)
        void host.checked(subject.outline.id, { findings: [], events: 0, written: [] }, problem);
      told = problem;
    }
    await sleep(rest);
  }
}
