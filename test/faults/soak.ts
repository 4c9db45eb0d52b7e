// `npm run soak [-- SEED]`: every fault at every step in both languages, then faults at random, the controls,
// and last a compaction killed at every step.
import { succeeds } from "../../scripts/programs.js";
import { formatDuration } from "../../src/base/quantities.js";
import { CASTINGS, checksOf, withoutFence } from "./checks.js";
import { Rig } from "./rig.js";
import { storm, type Weather } from "./storm.js";

const ROUNDS = 20;
const ROUND: Weather = { kills: 50, pauses: 50 };
const FOREIGN_ROUNDS = 4;
const FOREIGN_ROUND: Weather = { kills: 25, pauses: 50, foreign: true };
const SHOWN_PROBLEMS = 5;

const seed = Number(process.argv[2] ?? 1 + Math.floor(Math.random() * 1e9));
if (!Number.isInteger(seed) || seed < 1 || seed > 2e9) throw new Error("A seed is a whole number from 1 to 2e9.");
console.log(`Seed ${seed}. It fixes the choices, but not the timing.`);

async function part(title: string, work: (rig: Rig) => Promise<void>): Promise<void> {
  const rig = await Rig.open(seed);
  const start = performance.now();
  await work(rig).finally(() => rig.close());
  const counts = [...rig.counts].sort().map(([what, count]) => `${count.toLocaleString("en-US")} ${what}`);
  console.log(`${title}, in ${formatDuration(performance.now() - start)}: ${counts.join(", ")}.`);
}

function judge(name: string, problems: string[], mustFail = false): void {
  const passed = problems.length > 0 === mustFail;
  console.log(`${passed ? "ok    " : "FAILED"} ${name}: ${problems.length} broken promises`);
  if (passed) return;
  for (const problem of problems.slice(0, SHOWN_PROBLEMS)) console.log(`         ${problem}`);
  process.exitCode = 1;
}

// The parts spend much of their time waiting for leases, so they run side by side.
await Promise.all([
  ...CASTINGS.map((casting) =>
    part(`Step by step, ${casting.victim}`, async (rig) => {
      for (const check of checksOf(casting)) judge(`${casting.victim}: ${check.name}`, await check.run(rig, true));
    }),
  ),
  part("At random", async (rig) => {
    for (let round = 1; round <= ROUNDS; round++) judge(`at random, round ${round}`, await storm(rig, ROUND));
  }),
]);
await part("Beside foreign writers", async (rig) => {
  for (let round = 1; round <= FOREIGN_ROUNDS; round++) {
    judge(`beside foreign writers, round ${round}`, await storm(rig, FOREIGN_ROUND));
  }
});
await part("Controls", async (rig) => {
  for (const casting of CASTINGS) judge(`${casting.victim} without the fence`, await withoutFence(rig, casting), true);
  judge("at random without the fence", await storm(rig, { kills: 0, pauses: 200, unfenced: true }), true);
});
const env = { ...process.env, FLEETSTATE_SOAK: "1" };
if (!succeeds("vitest run --project unit test/compact/interrupted", [], { shell: true, env })) process.exitCode = 1;
console.log(process.exitCode ? "FAILED" : "Every promise held, and every control failed.");
