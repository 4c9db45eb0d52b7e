import { lstatSync, readdirSync, rmdirSync, type Stats } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeadProcess } from "./dead-process.js";
import { LockTimeoutError } from "./errors.js";
import { ABSENT, succeeds, unless } from "./file-calls.js";
import { HeldLock, HOST, type LockSite, NOT_EMPTY, STICKY } from "./held-lock.js";
import { type LockToken, parseToken, staleness } from "./lock-token.js";
import { shellWord } from "./shell-word.js";

const OWN_EMPTY_LOCK_MS = 100;
/** proper-lockfile's holders touch their lock more often than this. */
const FOREIGN_LOCK_MS = 10_000;
/** How long even an old foreign lock is watched, in case it only looks old because the clock jumped. */
const FOREIGN_GRACE_MS = 1000;
/** Most holders are done by this age, so asking the system about their process would be wasted. */
const YOUNG_TOKEN_MS = 10;
const NOT_PERMITTED = ["EACCES", "EPERM"];

/** One writer's wait for one lock, across all its restarts, up to the deadline. */
export class LockWaiter {
  private readonly site: LockSite;
  private readonly agent: string;
  private deadline: number;
  private delayMs: number;
  /** When each token or empty lock was first seen, on a clock that never jumps. */
  private readonly firstSeen = new Map<string, number>();

  constructor(site: LockSite, agent: string, began = performance.now()) {
    this.site = site;
    this.agent = agent;
    this.deadline = began + site.settings.deadlineMs;
    this.delayMs = site.settings.backoffMs.initial;
  }

  /** Calls `use` in the same tick as it gets the lock, so that nothing else in this process runs on its lease. */
  async whenHeld<T>(use: (lock: HeldLock) => T): Promise<T> {
    for (;;) {
      const lock = HeldLock.tryAcquire(this.site, this.agent);
      if (lock) return use(lock);
      const obstacle = this.clearOrDescribe();
      if (obstacle !== undefined) await this.backOff(obstacle);
    }
  }

  /** Waits before the next try, or fails with `obstacle` if there is no time left for one. */
  async backOff(obstacle: string): Promise<void> {
    const leftMs = this.deadline - performance.now();
    if (leftMs <= 0) throw new LockTimeoutError(`${this.site.shown} ${obstacle}`);
    await sleep(Math.min(leftMs, (this.delayMs * (1 + Math.random())) / 2));
    this.delayMs = Math.min(this.delayMs * 2, this.site.settings.backoffMs.max);
  }

  /** Runs work that is not waiting for the lock, and so does not count towards the deadline. */
  async apart(work: () => Promise<void>): Promise<void> {
    const began = performance.now();
    await work();
    this.deadline += performance.now() - began;
  }

  /** Removes what is stale in the lock. If something is still in the way, says what. */
  private clearOrDescribe(): string | undefined {
    const names = unless([...ABSENT, ...NOT_PERMITTED], () => readdirSync(this.site.lock)) ?? [];
    const obstacles = names.flatMap((name) => {
      const token = parseToken(name);
      return token ? [this.clearToken(name, token)] : [];
    });
    return obstacles.length > 0 ? obstacles.find(Boolean) : this.clearTokenless();
  }

  private clearToken(name: string, token: LockToken): string | undefined {
    const { leaseMs } = this.site.settings;
    const now = Date.now();
    const isDead = (pid: number) => Math.abs(now - token.since) > YOUNG_TOKEN_MS && isDeadProcess(pid);
    const stale = this.watchedMs(name) > leaseMs || staleness(token, { now, leaseMs, host: HOST, isDead });
    const host = token.host === HOST ? "" : ` on ${token.host}`;
    const holder = `is locked by ${token.agent} (pid ${token.pid}${host}) for ${seconds(now - token.since)}.`;
    if (!stale) return `${holder} If that process is stuck, ${this.breakAdvice()}`;
    try {
      HeldLock.takeOver(this.site, name, this.agent);
      return undefined;
    } catch (error) {
      const stats = lstatSync(this.site.lock, { throwIfNoEntry: false });
      if (stats && isAnotherUsers(stats)) return `${holder} ${anotherUser(stats)}`;
      throw error;
    }
  }

  private clearTokenless(): string | undefined {
    const stats = lstatSync(this.site.lock, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const age = seconds(Date.now() - stats.mtimeMs);
    if (!stats.isDirectory()) {
      return (
        `is locked by the plain file ${this.site.lock} for ${age}. If its writer is gone, ${this.breakAdvice()}\n` +
        `If it is Python's filelock, which leaves its file behind, set locks.foreign to "flock" in the spec.`
      );
    }
    const sweep = () => unless(ABSENT, () => rmdirSync(this.site.lock));
    if (this.isAbandoned(stats) && succeeds([...NOT_EMPTY, ...NOT_PERMITTED], sweep)) return undefined;
    const advice = isAnotherUsers(stats) ? anotherUser(stats) : `If it is stuck, ${this.breakAdvice()}`;
    return `is locked for ${age} by a writer that left no name in ${this.site.lock}. ${advice}`;
  }

  private isAbandoned(lock: Stats): boolean {
    const unchangedMs = this.watchedMs(`${lock.ino} ${lock.mtimeMs}`);
    if (lock.mode & STICKY) return unchangedMs >= OWN_EMPTY_LOCK_MS;
    return unchangedMs >= (Date.now() - lock.mtimeMs >= FOREIGN_LOCK_MS ? FOREIGN_GRACE_MS : FOREIGN_LOCK_MS);
  }

  private watchedMs(what: string): number {
    const now = performance.now();
    if (!this.firstSeen.has(what)) this.firstSeen.set(what, now);
    return now - (this.firstSeen.get(what) ?? now);
  }

  private breakAdvice(): string {
    return `run: fleetstate locks --break ${shellWord(this.site.shown)}`;
  }
}

function isAnotherUsers(lock: Stats): boolean {
  return lock.uid !== (process.geteuid?.() ?? lock.uid);
}

function anotherUser(lock: Stats): string {
  return `The lock belongs to another user (uid ${lock.uid}), so it cannot be taken over. Run all writers as one user.`;
}

function seconds(ms: number): string {
  return `${Number((Math.max(0, ms) / 1000).toFixed(1))} s`;
}
