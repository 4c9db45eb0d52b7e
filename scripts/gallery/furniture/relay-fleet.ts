import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildManifest } from "../../../src/codegen/manifest.js";
import { openManifest } from "../../../src/runtime/typescript/fleet.js";
import { loadSpec } from "../../../src/spec/spec-file.js";

const STAGES = 18;
const PARTIAL_STAGE = 7;
const NOTE = "the provider's limit of tokens a minute was reached after 14 of 60 transcripts";

const agentOf = (stage: number): string =>
  stage % 3 === 2 ? `summariser-of-earnings-calls-${stage}` : `clerk-${stage}`;
const pieceOf = (stage: number): string => `stage${stage}`;

interface Piece {
  read: (options: object) => Promise<unknown>;
  write: (value: unknown, options: object) => Promise<unknown>;
}

/** Runs a fleet in which each agent builds on up to three before it, so that `stage17` has a long past. */
export async function runRelay(folder: string): Promise<void> {
  const stages = Array.from({ length: STAGES }, (_, stage) => stage);
  const piece = (stage: number): object => ({
    file: stage % 2 ? `results/emea/enterprise-accounts/quarterly-digest-${stage}.json` : `notes-${stage}.json`,
    schema: { type: "object" },
    writers: [agentOf(stage)],
    concurrency: "single-writer",
  });
  const file = join(folder, "state-spec.json");
  mkdirSync(folder);
  writeFileSync(
    file,
    JSON.stringify({
      specVersion: 1,
      name: "relay",
      agents: Object.fromEntries(stages.map((stage) => [agentOf(stage), { description: "One leg of the relay." }])),
      state: {
        ...Object.fromEntries(stages.map((stage) => [pieceOf(stage), piece(stage)])),
        unwritten: { ...piece(0), file: "unwritten.json" },
      },
    }),
  );

  const { spec, root } = loadSpec(file);
  const fleet = openManifest(buildManifest(spec), { root, runId: "backfill-2026-q1-emea-enterprise-accounts" });
  for (const stage of stages) {
    await fleet.agent(agentOf(stage)).run(async (me) => {
      const state = me.state as Record<string, Piece>;
      for (const source of [stage - 2, stage - 3, stage - 5].filter((earlier) => earlier >= 0))
        await state[pieceOf(source)]!.read({ allowPartial: true });
      const options = stage === PARTIAL_STAGE ? { status: "partial", note: NOTE } : {};
      await state[pieceOf(stage)]!.write({ stage, accounts: ["Acme", "Globex"] }, options);
    });
  }
}
