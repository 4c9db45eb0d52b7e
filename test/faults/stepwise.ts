// Faults placed at named system calls. A run without faults tells which calls there are, so none can be forgotten.
import { audit } from "./audit.js";
import type { Conditions, Fault, Language, Piece } from "./messages.js";
import type { Rig } from "./rig.js";
import { type Call, Trial } from "./trial.js";
import type { Halt, WorkerProcess } from "./worker-process.js";

export const HOUR_MS = 3_600_000;

export interface Scene {
  call: Call;
  /** Whether the piece has never been written. */
  isNew?: boolean;
  /** Happens before the call. */
  before?: (trial: Trial) => void;
  /** Happens once the fault has struck. */
  meanwhile?: (trial: Trial) => void;
  conditions?: Conditions;
}

export const SCENES = {
  "an update": { call: "update ledger" },
  "a status-only write": { call: "mark ledger" },
  "a deletion": { call: "delete scratch" },
  "an append": { call: "append records" },
  "a first write": { call: "update scratch", isNew: true },
  "a large write": { call: "write bulk" },
  "an update with fsync": { call: "update ledger", conditions: { locks: { sync: true } } },
  "an update that renews its lease": { call: "update ledger", conditions: { locks: { leaseMs: 0 } } },
  "an update after a hand edit": { call: "update ledger", before: (trial) => trial.editByHand("ledger") },
  "a read after a hand edit": { call: "read ledger", before: (trial) => trial.editByHand("ledger") },
  "an update without a head": { call: "update ledger", before: (trial) => trial.deleteHead("ledger") },
  "an update beside a hand edit": { call: "update ledger", meanwhile: (trial) => trial.editByHand("ledger") },
  "an update that loses its head": { call: "update ledger", meanwhile: (trial) => trial.deleteHead("ledger") },
  "an update during a rotation": { call: "update ledger", meanwhile: (trial) => trial.rotateLog() },
  "an update with its clock ahead": { call: "update ledger", conditions: { clockShiftMs: 24 * HOUR_MS } },
} satisfies Record<string, Scene>;

const WRITES: Record<Piece, Call> = {
  ledger: "update ledger",
  scratch: "update scratch",
  bulk: "write bulk",
  records: "append records",
};

/** The steps at which each act differs from a plain kill or pause. */
const FITTING_STEPS: Partial<Record<Fault["act"], RegExp>> = {
  stall: /^(open|mkdir|rename|unlink|rmdir) \S+\.lock\//,
  tear: /^write /,
  short: /^write /,
  full: /^(open|write|mkdir|rename|fsync) /,
  "full once": /^(open|write|mkdir|rename|fsync) /,
};

export function stepsFor(act: Fault["act"], steps: string[]): string[] {
  // A waiter repeats its calls for as long as it waits.
  return steps.filter((step) => /#[1-4]$/.test(step) && (FITTING_STEPS[act]?.test(step) ?? true));
}

export interface Casting {
  victim: Language;
  /** The language of whoever comes after it. */
  others: Language;
}

/** One trial: a victim meets its faults, a successor may meet its own, and then a third writer has to get through. */
export class Performance {
  private readonly trial = new Trial();
  private readonly halts = new Map<WorkerProcess, Halt>();
  private readonly piece: Piece;
  readonly victim: WorkerProcess;
  readonly successor: WorkerProcess;
  private readonly closer: WorkerProcess;

  private constructor(
    private readonly rig: Rig,
    private readonly scene: Scene,
    { victim, others }: Casting,
  ) {
    this.piece = scene.call.split(" ")[1] as Piece;
    this.victim = rig.worker(victim, "victim");
    this.successor = rig.worker(others, "successor");
    this.closer = rig.worker(others, "closer");
  }

  /** Runs the victim up to its first halt. With an hour's lease, it takes the same steps however slow the machine is. */
  static async begin(rig: Rig, scene: Scene, casting: Casting, faults: Fault[]): Promise<Performance> {
    const self = new Performance(rig, scene, casting);
    if (!scene.isNew) await self.trial.run(self.closer, [WRITES[self.piece]]);
    scene.before?.(self.trial);
    const conditions = { ...scene.conditions, locks: { leaseMs: HOUR_MS, ...scene.conditions?.locks }, faults };
    self.halts.set(self.victim, await self.trial.run(self.victim, [scene.call], conditions));
    scene.meanwhile?.(self.trial);
    return self;
  }

  /** The successor's clock is past the victim's lease. */
  async succeed(faults: Fault[]): Promise<void> {
    const conditions = { locks: { leaseMs: HOUR_MS }, clockShiftMs: 2 * HOUR_MS, faults };
    this.halts.set(this.successor, await this.trial.run(this.successor, [WRITES[this.piece]], conditions));
  }

  async resume(worker: WorkerProcess): Promise<void> {
    if (this.halts.get(worker) === "paused") this.halts.set(worker, await worker.resume());
  }

  /** Gives the broken promises. */
  async finish(): Promise<string[]> {
    const { trial, piece, closer, halts, rig } = this;
    const calls: Call[] = piece === "records" ? [WRITES[piece]] : [`read ${piece}`, WRITES[piece]];
    try {
      await trial.run(closer, calls);
      const wake = async (worker: WorkerProcess) => {
        while (halts.get(worker) === "paused") await this.resume(worker);
        rig.countStruck(worker);
      };
      for (const worker of halts.keys()) await wake(worker);
      await trial.run(closer, calls);
      rig.count("trials");
      return audit(trial, this.victim.struck.some((act) => act.startsWith("full")) ? ["ENOSPC"] : []);
    } finally {
      trial.remove();
    }
  }
}

/** Strikes at each step of a scene, or at a sample of them. */
export async function atEachStep(
  rig: Rig,
  scene: Scene,
  casting: Casting,
  act: Fault["act"],
  size = Infinity,
): Promise<string[]> {
  const rehearsal = await Performance.begin(rig, scene, casting, []);
  const problems = await rehearsal.finish();
  const steps = stepsFor(act, rehearsal.victim.steps);
  if (steps.length === 0 && !FITTING_STEPS[act]) problems.push("the injector saw no system call");
  for (const at of rig.sample(steps, size)) {
    const performance = await Performance.begin(rig, scene, casting, [{ at, act }]);
    const found = await performance.finish();
    if (performance.victim.struck.length === 0) found.push("the step was never reached");
    problems.push(...found.map((problem) => `${act} at ${at}: ${problem}`));
  }
  return problems;
}

/** The steps that a successor takes to settle what a fault left, up to its own next try at the lock. */
async function settlingSteps(rig: Rig, scene: Scene, casting: Casting, faults: Fault[]): Promise<string[]> {
  const rehearsal = await Performance.begin(rig, scene, casting, faults);
  await rehearsal.succeed([]);
  await rehearsal.finish();
  const { steps } = rehearsal.successor;
  const takeOver = steps.findIndex((step) => /^rename \S+\.lock\/token #1/.test(step));
  const nextTry = steps.findIndex((step, index) => index > takeOver && /^mkdir \S+\.lock /.test(step));
  if (takeOver < 0 || nextTry < 0) throw new Error(`Nothing was taken over after ${JSON.stringify(faults)}.`);
  return steps.slice(takeOver, nextTry + 1);
}

/** Strikes the successor at each step of settling what `first` left. */
export async function atEachSuccessorStep(
  rig: Rig,
  scene: Scene,
  casting: Casting,
  first: Fault,
  act: Fault["act"],
  size = Infinity,
): Promise<string[]> {
  const problems: string[] = [];
  for (const at of rig.sample(stepsFor(act, await settlingSteps(rig, scene, casting, [first])), size)) {
    const performance = await Performance.begin(rig, scene, casting, [first]);
    await performance.succeed([{ at, act }]);
    const found = await performance.finish();
    if (performance.successor.struck.length === 0) found.push("the step was never reached");
    problems.push(...found.map((problem) => `${first.act} at ${first.at}, then ${act} at ${at}: ${problem}`));
  }
  return problems;
}

/**
 * The victim stalls inside a call, which lands between two of the successor's steps, and the successor then stops at a
 * later one. `halt` is where the victim stops next. Every such pair of steps is tried.
 */
export async function withLateCall(
  rig: Rig,
  scene: Scene,
  casting: Casting,
  { call, halt }: { call: string; halt: string },
  size = Infinity,
): Promise<string[]> {
  const faults: Fault[] = [
    { at: call, act: "stall" },
    { at: halt, act: "pause" },
  ];
  const steps = await settlingSteps(rig, scene, casting, faults);
  // Steps are named by number here, since the late call changes which ones follow.
  const first = rig.worker(casting.others, "successor").steps.indexOf(steps[0]!);
  const pairs = steps.flatMap((_, lands) => steps.map((_, gap) => [first + lands, first + lands + gap + 1] as const));
  const problems: string[] = [];
  for (const [lands, stops] of rig.sample(
    pairs.filter(([, stops]) => stops <= first + steps.length + 2),
    size,
  )) {
    const performance = await Performance.begin(rig, scene, casting, faults);
    await performance.succeed([lands, stops].map((at) => ({ at, act: "pause" })));
    await performance.resume(performance.victim);
    await performance.resume(performance.successor);
    const where = `${call} lands before ${steps[lands - first]}, and the successor stops ${stops - lands} later`;
    problems.push(...(await performance.finish()).map((problem) => `${where}: ${problem}`));
  }
  return problems;
}
