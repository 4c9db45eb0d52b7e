import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { firstCharacters } from "./cut-text.js";
import { StateValidationError, unrecorded, UsageError } from "./errors.js";
import { type Author, eventLine } from "./event.js";
import { onProcessExit } from "./exit-hook.js";
import { MAX_LINE_BYTES } from "./limits.js";
import { tooLarge } from "./plain-json.js";
import type { Presence, Store } from "./store.js";

const MAX_ERROR_LENGTH = 8192;

/** Runs while the invocation can still make calls. One that is cancelled, or whose process ends, runs none. */
export type BeforeEnd = (ending: "completed" | "failed") => Promise<void>;

export interface InvocationOptions {
  store: Store;
  agent: string;
  run: string;
  leaseMs: number;
  fields: Record<string, unknown> | undefined;
  signal: AbortSignal | undefined;
  /** Whether leaving the process with exit code 0 still cuts the work short. */
  mustEnd: boolean;
}

/** The life of one invocation in the log: its start, its heartbeat, its events, and one end. */
export class LiveInvocation {
  readonly store: Store;
  readonly author: Author & { invocation: string };
  private readonly ending = new AbortController();
  private readonly began = performance.now();
  private readonly beatMs: number;
  private readonly presence: Presence;
  private readonly cleanups: (() => void)[] = [];
  private readonly hooks: BeforeEnd[] = [];
  private readonly loggedReads = new Map<string, number>();
  private lastBeat = this.began;
  private cancelled = false;

  constructor({ store, agent, run, leaseMs, fields, signal, mustEnd }: InvocationOptions) {
    const [pid, host] = [process.pid, hostname()];
    this.store = store;
    this.author = { agent, run, invocation: randomUUID(), ...(fields && { fields }) };
    this.beatMs = leaseMs / 2;
    this.presence = store.announce(this.author.invocation, {
      agent,
      run,
      pid,
      host,
      started: new Date().toISOString(),
      leaseMs,
    });
    try {
      this.log("started", { pid, host });
    } catch (error) {
      this.presence.withdraw();
      throw error;
    }

    const timer = setInterval(() => this.beat(), this.beatMs).unref();
    const cancel = () => this.cancel(signal?.reason);
    signal?.addEventListener("abort", cancel);
    this.cleanups.push(
      () => clearInterval(timer),
      () => signal?.removeEventListener("abort", cancel),
      onProcessExit((code, error) => {
        if (code === 0 && !mustEnd) return this.presence.withdraw();
        this.fail(error ?? new Error(`The process exited with code ${code} before ${agent} had finished.`));
      }),
    );
    if (signal?.aborted) cancel();
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** Comes first in every call. It also keeps the heartbeat going while the agent gives timers no turn. */
  requireOpen(): void {
    this.signal.throwIfAborted();
    if (performance.now() - this.lastBeat > this.beatMs) this.beat();
  }

  /** Comes last before a commit, so that a write that was waiting for its lock is cancelled too. */
  requireNotCancelled(): void {
    if (this.cancelled) this.signal.throwIfAborted();
  }

  log(type: string, payload: unknown, extras?: object): void {
    const line = eventLine(this.author, type, payload, extras);
    if (Buffer.byteLength(line) > MAX_LINE_BYTES)
      throw new StateValidationError(`event ${type}`, [tooLarge(MAX_LINE_BYTES)]);
    this.store.log(line);
  }

  /** Logs a change that is in `file` already, so that a failure says not to repeat it. */
  logChange(file: string, type: string, payload: unknown): void {
    try {
      this.log(type, payload);
    } catch (cause) {
      throw unrecorded(file, cause);
    }
  }

  /** Versions only grow, so remembering the last is enough to log each once. */
  logRead(read: { piece: string; file: string; rev: number } & Record<string, unknown>): void {
    const key = JSON.stringify([read.piece, read.file, read["in_run"]]);
    if (this.loggedReads.get(key) === read.rev) return;
    this.log("state_read", read);
    this.loggedReads.set(key, read.rev);
  }

  beforeEnd(hook: BeforeEnd): void {
    this.hooks.push(hook);
  }

  /** If a hook throws, the invocation fails with that error. */
  async completeAfterHooks(): Promise<void> {
    try {
      while (this.hooks.length > 0) await this.hooks.pop()?.("completed");
    } catch (error) {
      await this.failAfterHooks(error);
      throw error;
    }
    this.complete();
  }

  async failAfterHooks(error: unknown): Promise<void> {
    while (this.hooks.length > 0) {
      try {
        await this.hooks.pop()?.("failed");
      } catch {
        // The agent's own error says more.
      }
    }
    this.fail(error);
  }

  complete(): void {
    this.end("completed", {});
  }

  fail(error: unknown): void {
    this.end("failed", describe(error));
  }

  private cancel(reason: unknown): void {
    this.cancelled = true;
    try {
      this.end("failed", { ...describe(reason), cancelled: true }, reason);
    } catch {
      // A listener that throws would bring the process down. The agent still gets the reason.
    }
  }

  private end(type: "completed" | "failed", payload: object, reason?: unknown): void {
    if (this.signal.aborted) return;
    this.hooks.length = 0;
    for (const cleanup of this.cleanups) cleanup();
    try {
      this.log(type, { ...payload, duration_ms: Math.round(performance.now() - this.began) });
    } finally {
      this.ending.abort(
        reason ?? new UsageError(`This invocation of ${this.author.agent} has ${type}. Start another.`),
      );
      this.presence.withdraw();
    }
  }

  private beat(): void {
    this.lastBeat = performance.now();
    try {
      this.presence.beat();
    } catch {
      // A missed heartbeat only misleads whoever is watching, which is no reason to stop the agent.
    }
  }
}

/** Anything can be thrown, including what cannot be turned into a string. */
function describe(error: unknown): object {
  const { name, message, stack } = Object(error) as Partial<Record<string, unknown>>;
  const cut = (text: unknown) => (typeof text === "string" ? firstCharacters(text, MAX_ERROR_LENGTH) : undefined);
  const shown = cut(message) ?? cut(Object(error) === error ? Object.prototype.toString.call(error) : String(error));
  return { error: shown, error_type: cut(name) ?? typeof error, stack: cut(stack) };
}
