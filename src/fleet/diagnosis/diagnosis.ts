import { setTimeout as sleep } from "node:timers/promises";
import type { CheckFinding } from "../../history/checks/check-finding.js";
import { Checker } from "../../history/checks/checker.js";
import { DiskInspector } from "./disk-inspector.js";
import { FollowedLedger } from "./followed-ledger.js";
import type { Subject } from "./subject.js";

const LONGEST_WAIT_MS = 5000;
const LISTED_FILES = 2000;

export interface CheckReport {
  findings: CheckFinding[];
  /** How many events were checked. As in `stats`, unreadable rows do not count. */
  events: number;
  /** The files that the log has lately shown to be written, sorted, as it names them. */
  written: string[];
}

export interface CheckOptions {
  /** Leave out what happened in other runs. */
  run?: string;
  signal?: AbortSignal;
}

/** The findings of one fleet, which can be asked for again and again at the cost of what has changed. */
export class Diagnosis {
  /** When a doubt in the last report will have passed, in epoch ms. */
  settledAt = 0;
  private readonly log: FollowedLedger<Checker>;
  private readonly disk: DiskInspector;

  constructor(subject: Subject, { run, signal }: CheckOptions = {}) {
    this.log = new FollowedLedger(subject, (ledger) => new Checker(ledger, run), signal);
    this.disk = new DiskInspector(subject);
  }

  catchUp(): Promise<void> {
    return this.log.catchUp();
  }

  /** Without `files`, the state files and locks are not looked at. */
  async report({ files = true } = {}): Promise<CheckReport> {
    await this.log.catchUp();
    const onDisk = files ? await this.disk.inspect(this.log.ledger) : { staleLocks: [], fileFaults: [] };
    const present = await this.log.present();
    this.settledAt = present.settledAt;
    const { ledger, attached: checker } = this.log;
    const written = ledger.files.all().flatMap(({ path, last }) => (last ? path : []));
    return {
      findings: checker.findings({ ...present, ...onDisk }),
      events: ledger.steps - ledger.unreadable,
      written: written.slice(-LISTED_FILES).sort(),
    };
  }
}

/** Checks once. Where an agent may just have died, it waits until that can be told. */
export async function checkOnce(subject: Subject, options: CheckOptions = {}): Promise<CheckReport> {
  const diagnosis = new Diagnosis(subject, options);
  const report = await diagnosis.report();
  if (diagnosis.settledAt === 0) return report;
  await sleep(Math.min(Math.max(0, diagnosis.settledAt - Date.now()) + 10, LONGEST_WAIT_MS));
  return diagnosis.report();
}
