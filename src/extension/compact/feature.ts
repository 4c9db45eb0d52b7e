import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import type { CompactJob } from "../../fleet/compact/compact.worker.js";
import { changesAnything, type Compaction } from "../../fleet/compact/compaction.js";
import { compactionLines } from "../../fleet/compact/compaction-text.js";
import { compactInWorker } from "../../fleet/compact/in-worker.js";
import { loadSpec } from "../../spec/spec-file.js";
import { command, type Feature, requireTrust } from "../feature.js";
import { inertText, showInformation } from "../notify.js";
import { withCancellableProgress } from "../progress.js";

export const compact: Feature = ({ fleets }) => [
  command("fleetState.compact", async (argument?: unknown): Promise<Compaction | undefined> => {
    requireTrust("compact a log");
    const fleet = await fleets.pick(argument, ({ loaded }) => loaded !== undefined);
    if (!fleets.all.some(({ loaded }) => loaded)) {
      throw new Refusal("A log is compacted by its spec's retention, and there is no spec here. Run New State Spec.");
    }
    if (!fleet?.loaded) return undefined;

    // The saved spec and the time are fixed here, so that no more is deleted than the question showed.
    const { file, text } = loadSpec(fleet.loaded.file);
    const job = { file, text, root: fleet.root, now: Date.now() };
    const plan = await withProgress(`Reading the log of ${fleet.name}`, { ...job, dryRun: true });
    if (plan && !changesAnything(plan)) void explain(plan, file);
    if (!plan || !changesAnything(plan) || !(await confirm(fleet.name, plan))) return undefined;

    const done = await withProgress(`Compacting the log of ${fleet.name}`, job);
    if (done) void showInformation(compactionLines(done).join(" "));
    return done;
  }),
];

/** Undefined if it is cancelled. */
function withProgress(title: string, job: CompactJob): Thenable<Compaction | undefined> {
  return withCancellableProgress(title, (signal) => compactInWorker(job, signal));
}

async function explain(plan: Compaction, specFile: string): Promise<void> {
  const actions = plan.retention ? [] : ["Open Spec"];
  if (await showInformation(compactionLines(plan).join(" "), ...actions)) {
    await vscode.window.showTextDocument(vscode.Uri.file(specFile));
  }
}

async function confirm(name: string, plan: Compaction): Promise<boolean> {
  const deletes = plan.expired !== null || plan.blobs.dropped > 0;
  const closing = deletes ? "What is deleted cannot be brought back." : "Nothing is deleted.";
  const detail = [...compactionLines(plan).map(inertText), "", `${closing} Agents can keep running.`].join("\n");
  const question = inertText(`Compact the log of ${name}?`);
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Compact")) !== undefined;
}
