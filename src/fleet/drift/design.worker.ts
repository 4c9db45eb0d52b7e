import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../base/refusal.js";
import { type LoadedSpec, loadSpec } from "../../spec/spec-file.js";

type SpecSource = Pick<LoadedSpec, "file" | "text" | "root">;

const load = ({ file, text, root }: SpecSource): LoadedSpec => ({ ...loadSpec(file, text), root });

// Each job loads only its own code, since a thread is started for every one.
const jobs = {
  draft: async (folder: string) => (await import("../infer/draft-spec.js")).draftSpec(folder),
  drift: async (source: SpecSource) => (await import("./scan-drift.js")).scanDrift(load(source)),
  state: async (source: SpecSource & { path: string; content: string }) =>
    (await import("./state-findings.js")).stateFindings(load(source), source.path, source.content),
};

export type Jobs = typeof jobs;
export type Outcome = { value: unknown } | { failure: string };

const { name, input } = workerData as { name: keyof Jobs; input: never };
try {
  parentPort?.postMessage({ value: await jobs[name](input) } satisfies Outcome);
} catch (error) {
  parentPort?.postMessage({ failure: messageOf(error) } satisfies Outcome);
}
