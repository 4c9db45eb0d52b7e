import { Declarations } from "../../history/checks/ledger/declarations.js";
import { Ledger } from "../../history/checks/ledger/ledger.js";
import type { Present } from "../../history/checks/present.js";
import { LogFeed } from "../../history/checks/reading/log-feed.js";
import { eventSchemasOf } from "../../history/checks/event-schemas/event-misfits.js";
import type { Step } from "../../history/checks/step.js";
import { takePulses } from "./pulses.js";
import type { Subject } from "./subject.js";

/** An append is one system call, so a last line that stays cut for this long was torn. */
const TAIL_PATIENCE_MS = 250;

/** A subject's logs, followed into a ledger. `attach` gets each new ledger before its first step. */
export class FollowedLedger<Attached> {
  ledger!: Ledger;
  attached!: Attached;
  private feed!: LogFeed;

  constructor(
    private readonly subject: Subject,
    private readonly attach: (ledger: Ledger) => Attached,
    private readonly signal?: AbortSignal,
  ) {
    this.restart();
  }

  /** Takes in what was appended. Only a log that was rotated or rewritten is read again from its start. */
  async catchUp(): Promise<void> {
    while (!(await this.feed.catchUp())) this.restart();
  }

  /** Who is still running, and when that will be certain. The log is read after the heartbeats, which an agent withdraws last. */
  async present(): Promise<Omit<Present, "staleLocks" | "fileFaults"> & { settledAt: number }> {
    const { root, leaseMs } = this.subject.outline;
    const now = Date.now();
    const { ledger } = this;
    const { pulses, settledAt } = takePulses(root, ledger.invocations.unended(), leaseMs, now);
    await this.catchUp();
    if (ledger !== this.ledger) return this.present();
    for (const invocation of pulses.keys()) if (invocation.outcome) pulses.delete(invocation);

    const tails = [...this.feed.tails.values()].filter(({ step }) => step.action === "unreadable");
    const fresh = tails.filter(({ modified }) => Math.abs(now - modified) < TAIL_PATIENCE_MS);
    return {
      now,
      logModified: this.feed.modified,
      pulses,
      cutTails: tails.filter((tail) => !fresh.includes(tail)).map(({ step }) => step),
      settledAt: Math.max(settledAt, fresh.length > 0 ? now + TAIL_PATIENCE_MS : 0),
    };
  }

  private restart(): void {
    const { logs, mapping, spec, outline, screen } = this.subject;
    const ledger = (this.ledger = new Ledger(new Declarations(spec), outline.root));
    this.attached = this.attach(ledger);
    // Any log's own folder may have an archive, but only a fleet's log owns whatever is in it.
    const root = outline.spec ? outline.root : undefined;
    const options = { logs, mapping, root, schemas: spec && eventSchemasOf(spec), signal: this.signal };
    const take = (step: Step): void => ledger.take(step);
    // A screen looks into many events, each of which would be read again if another thread had read it.
    this.feed = screen
      ? new LogFeed({ ...options, threadBytes: Infinity }, (step) => screen(step) && take(step))
      : new LogFeed(options, take);
  }
}
