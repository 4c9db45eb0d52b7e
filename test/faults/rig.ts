import { removeFolder } from "../support/workspace.js";
import type { Fault, Language } from "./messages.js";
import { buildPrograms, type Programs } from "./programs.js";
import { WorkerProcess } from "./worker-process.js";

const KINDS: Record<Fault["act"], string> = {
  kill: "kills",
  tear: "kills",
  pause: "pauses",
  stall: "pauses",
  short: "short writes",
  full: "full disks",
  "full once": "full disks",
};

/** The workers, the seeded choices and the counts that a series of trials shares. */
export class Rig {
  readonly counts = new Map<string, number>();
  private readonly workers = new Map<string, WorkerProcess>();

  private constructor(
    private readonly programs: Programs,
    private seed: number,
  ) {}

  static async open(seed: number): Promise<Rig> {
    return new Rig(await buildPrograms(), seed);
  }

  worker(language: Language, role: string): WorkerProcess {
    const key = `${language} ${role}`;
    if (!this.workers.has(key)) this.workers.set(key, new WorkerProcess(this.programs[language]));
    return this.workers.get(key)!;
  }

  count(what: string, more = 1): void {
    this.counts.set(what, this.counted(what) + more);
  }

  counted(what: string): number {
    return this.counts.get(what) ?? 0;
  }

  /** Counts the faults that really struck in a worker's last command. */
  countStruck(worker: WorkerProcess): void {
    for (const act of worker.struck) this.count(KINDS[act]);
  }

  /** From 0 up to 1, by the Park-Miller generator. */
  random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)]!;
  }

  /** At most `size` of the items, in their order. */
  sample<T>(items: readonly T[], size: number): T[] {
    const chosen = [...items];
    while (chosen.length > size) chosen.splice(Math.floor(this.random() * chosen.length), 1);
    return chosen;
  }

  async endWorkers(): Promise<void> {
    await Promise.all([...this.workers.values()].map((worker) => worker.close()));
    this.workers.clear();
  }

  async close(): Promise<void> {
    await this.endWorkers();
    removeFolder(this.programs.folder);
  }
}
