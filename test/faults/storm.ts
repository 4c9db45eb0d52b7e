// Workers of both languages on one root, while signals and everything else strike at random.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { audit } from "./audit.js";
import { type Conditions, type Fault, LANGUAGES } from "./messages.js";
import { FILES } from "./programs.js";
import type { Rig } from "./rig.js";
import { HOUR_MS } from "./stepwise.js";
import { type Call, Trial } from "./trial.js";
import type { WorkerProcess } from "./worker-process.js";

const BATCH = 25;
/** About the number of system calls in a batch. */
const BATCH_STEPS = 800;
/** Up to three leases, so that some pauses are survived and some are not. */
const LONGEST_PAUSE_MS = 60;

const MIX: Call[] = [
  ...Array<Call>(12).fill("update ledger"),
  ...Array<Call>(4).fill("read ledger"),
  ...Array<Call>(3).fill("mark ledger"),
  ...Array<Call>(3).fill("update scratch"),
  ...Array<Call>(3).fill("append records"),
  "read scratch",
  "mark scratch",
  "delete scratch",
];

export interface Weather {
  /** It lasts until there have been this many of each. */
  kills: number;
  pauses: number;
  /** Mixes in proper-lockfile and O_EXCL writers. Faults then strike only inside the lock: see docs/guarantees.md. */
  foreign?: boolean;
  unfenced?: boolean;
}

/** Gives the broken promises. */
export async function storm(rig: Rig, weather: Weather): Promise<string[]> {
  const trial = new Trial();
  const workers = LANGUAGES.flatMap((language) => [rig.worker(language, "one"), rig.worker(language, "two")]);
  const [kills, pauses] = [rig.counted("kills") + weather.kills, rig.counted("pauses") + weather.pauses];
  const owed = () => ({ kill: rig.counted("kills") < kills, pause: rig.counted("pauses") < pauses });
  const problems: string[] = [];
  let isOver = false;

  async function work(worker: WorkerProcess, mix: Call[], conditions: () => Conditions): Promise<void> {
    while (!isOver) {
      const calls = Array.from({ length: BATCH }, () => rig.pick(mix));
      let halt = await trial.run(worker, calls, conditions());
      while (halt === "paused") halt = await sleep(rig.random() * LONGEST_PAUSE_MS).then(() => worker.resume());
      rig.countStruck(worker);
    }
  }

  function conditions(): Conditions {
    const acts: Fault["act"][] = owed().kill ? ["pause", "stall", "kill", "tear"] : ["pause", "stall"];
    const at = weather.foreign || weather.unfenced ? stepInsideLock(rig) : Math.floor(rig.random() * BATCH_STEPS);
    // With a clock that is wrong, it takes every lock over at once, and everybody takes over its own.
    const clockShiftMs = weather.foreign ? 0 : rig.pick([0, 0, 0, 0, 0, 0, HOUR_MS, -HOUR_MS]);
    if (clockShiftMs !== 0) rig.count("clock jumps");
    return { faults: [{ at, act: rig.pick(acts) }], clockShiftMs, unfenced: weather.unfenced };
  }

  async function disturb(): Promise<void> {
    while (!isOver && (owed().kill || owed().pause)) {
      await sleep(rig.random() * 20);
      if (!isWhole(trial.path(FILES.ledger))) problems.push("a plain reader saw a torn ledger");
      const worker = rig.pick(workers);
      if (weather.foreign || !worker.isWorking) continue;
      disturbFiles(rig, trial);
      if (owed().kill && rig.random() < 0.3) {
        worker.signal("SIGKILL");
        rig.count("kills");
      } else {
        worker.signal("SIGSTOP");
        rig.count("pauses");
        await sleep(rig.random() * LONGEST_PAUSE_MS);
        worker.signal("SIGCONT");
      }
    }
  }

  try {
    const closer = rig.worker("typescript", "closer");
    await trial.run(closer, ["update ledger"]);
    const ours = Promise.all(workers.map((worker) => work(worker, MIX, conditions)));
    const kinds = weather.foreign ? (["proper-lockfile", "o-excl"] as const) : [];
    const theirs = Promise.all(
      kinds.map((kind) => work(rig.worker("typescript", kind), [`${kind} ledger`], () => ({}))),
    );
    await Promise.race([disturb(), ours]).finally(() => (isOver = true));
    await ours;
    // Foreign writers cannot clear the lock of a holder that was killed last.
    await trial.run(closer, ["update ledger"]);
    await theirs;
    await trial.run(closer, ["update ledger", "update scratch", "append records"]);
    for (const { call } of trial.entries.filter(({ answer }) => answer)) rig.count(`${call} calls`);
    return [...problems, ...audit(trial)];
  } finally {
    trial.remove();
  }
}

function stepInsideLock(rig: Rig): string {
  const token = `${FILES.ledger}.lock/token`;
  const steps = [`open ${token}/state`, `write ${token}/tx`, `rename ${token}/state`, `rename ${token}/tx`];
  return `${rig.pick(steps)} #${rig.pick([1, 2, 3, 4])}`;
}

function disturbFiles(rig: Rig, trial: Trial): void {
  const disturbances: Record<string, () => void> = {
    rotations: () => trial.rotateLog(),
    "deleted heads": () => trial.deleteHead("ledger"),
    "hand edits": () => trial.editByHand("scratch"),
  };
  for (const [kind, disturb] of Object.entries(disturbances)) {
    if (rig.random() > 0.1) continue;
    disturb();
    rig.count(kind);
  }
}

function isWhole(file: string): boolean {
  try {
    return Array.isArray(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return false;
  }
}
