import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { dirname, sep } from "node:path";
import { ABSENT, rename, succeeds, syncFolder, unless, withParent, worked, writeNew } from "./file-calls.js";
import { eventLineOf, parseHead } from "./head.js";
import { encodeToken, parseToken } from "./lock-token.js";
import type { LockSettings } from "./manifest.js";

/** The sticky bit tells an empty lock of ours from a foreign writer's. */
export const STICKY = 0o1000;
const OWN_FOLDER_MODE = STICKY | 0o777;
export const HOST = hostname();

/** Linux says ENOTEMPTY, and POSIX allows EEXIST. */
export const NOT_EMPTY = ["ENOTEMPTY", "EEXIST"];

/** Ends the name of a token that is known to hold no commit. */
const VOID_MARK = "~void";

/** One state file's real paths, and what publishing a commit to it needs. */
export interface LockSite {
  /** The file's path as messages show it. */
  shown: string;
  file: string;
  head: string;
  lock: string;
  /** Where an emptied token waits to be used again, since renaming a folder is far cheaper than removing one. */
  spare: string;
  settings: LockSettings;
  log(eventLine: string): void;
}

/** What a commit does to the file. */
export type Effect = "replace" | "keep" | "delete";

/** The name of a staged head. */
export type Transaction = "tx" | "tx-delete";

/**
 * A token of this process inside a lock. Whatever can change the file or its head goes through the token's path,
 * so once a successor has renamed the token, each of these steps fails with ENOENT.
 */
export class HeldLock {
  private readonly site: LockSite;
  private readonly agent: string;
  private name = "";
  private since = 0;
  private isVoid = false;
  /** Whether the token is empty, and no call of an earlier holder can still land in it. */
  private isReusable = false;
  /** Only where the file system keeps the sticky bit does a lock without it show that it is foreign. */
  private keepsSticky = false;

  private constructor(site: LockSite, agent: string) {
    this.site = site;
    this.agent = agent;
  }

  /** Undefined if somebody else has the lock. */
  static tryAcquire(site: LockSite, agent: string): HeldLock | undefined {
    const makeLock = () => withParent(site.lock, () => fs.mkdirSync(site.lock, OWN_FOLDER_MODE));
    if (!succeeds(["EEXIST"], makeLock)) return undefined;
    const held = new HeldLock(site, agent);
    try {
      if (!succeeds(ABSENT, () => held.placeToken((path) => held.makeToken(path)))) return undefined;
      if (!held.isInForeignLock() && held.isAlone()) return held;
    } catch (error) {
      if (held.name === "") worked(() => held.removeLock());
      else held.release();
      throw error;
    }
    held.release();
    return undefined;
  }

  /** Fences a token's holder, and finishes or voids its commit. False if the token is no longer there. */
  static takeOver(site: LockSite, token: string, agent: string): boolean {
    const held = new HeldLock(site, agent);
    held.name = token;
    held.isVoid = token.endsWith(VOID_MARK);
    if (!held.renew()) return false;
    held.keepsSticky = isSticky(held.path()) === true;
    held.settle();
    return true;
  }

  /** Starts a new lease if half of this one is used, so that a large commit is not taken for a stuck one. */
  renewIfDue(): void {
    if (performance.now() - this.since >= this.site.settings.leaseMs / 2) this.renew();
  }

  stageContent(content: Uint8Array, mode: number | undefined, prepared?: string): void {
    this.isReusable = false;
    const staged = this.path("state");
    if (prepared && succeeds(["EXDEV", ...ABSENT], () => rename(prepared, staged))) {
      if (mode !== undefined) fs.chmodSync(staged, mode);
    } else writeNew(staged, content, this.site.settings.sync, mode);
  }

  stageDeletion(): void {
    this.isReusable = false;
    fs.mkdirSync(this.path("trash"));
  }

  stageHead(transaction: Transaction, headText: string): void {
    const { settings, lock } = this.site;
    writeNew(this.path(transaction), Buffer.from(headText), settings.sync);
    if (settings.sync) [this.path(), lock, dirname(lock)].forEach(syncFolder);
  }

  /** The one system call at which the change happens. */
  commit(effect: Effect): void {
    if (effect === "replace") rename(this.path("state"), this.site.file);
    else if (effect === "keep") fs.unlinkSync(this.path("state"));
    else rename(this.site.file, this.path(`trash${sep}state`));
  }

  /** Publishes this holder's own commit. False if the token was taken away, in which case the successor does it. */
  publish(transaction: Transaction, eventLine: string): boolean {
    const published = this.moveHead(transaction, eventLine);
    this.isReusable = published && transaction === "tx";
    return published;
  }

  /** Decides for good whether what is staged in the token was committed, publishes it if so, and releases. */
  settle(): void {
    if (!this.isVoid) {
      // These are the fences: until now, a rename that had already resolved its paths could still succeed.
      unless(ABSENT, () => rename(this.path("state"), this.path("void")));
      unless([...ABSENT, ...NOT_EMPTY], () => fs.rmdirSync(this.path("trash")));

      this.isVoid = this.has("void");
      // The verdict moves into the name: a stalled `open` may yet create `tx`, after `void` has been cleared away.
      if (this.isVoid) this.renew();
      else this.publishStaged("tx");
      if (this.has(`trash${sep}state`)) this.publishStaged("tx-delete");
    }
    this.release();
  }

  /** It cannot fail, since the outcome is decided by now. What it leaves behind, the next writer clears. */
  release(): void {
    worked(() => {
      // If the token was gone, the lock is somebody else's by now.
      if (this.parkToken() || this.removeToken()) this.removeLock();
    });
  }

  private makeToken(path: string): void {
    if (!worked(() => fs.renameSync(this.site.spare, path))) fs.mkdirSync(path, OWN_FOLDER_MODE);
    this.isReusable = true;
  }

  private isAlone(): boolean {
    const tokens = unless(ABSENT, () => fs.readdirSync(this.site.lock))?.filter(parseToken);
    return tokens?.length === 1 && tokens[0] === this.name;
  }

  /** While a lock of ours stands empty it can be swept, and a foreign writer can make its own in that place. */
  private isInForeignLock(): boolean {
    const isLockSticky = isSticky(this.site.lock);
    this.keepsSticky = isLockSticky === true || isSticky(this.path()) === true;
    return this.keepsSticky && isLockSticky === false;
  }

  private parkToken(): boolean {
    return this.isReusable && worked(() => fs.renameSync(this.path(), this.site.spare));
  }

  private removeToken(): boolean {
    for (;;) {
      const removed = unless(NOT_EMPTY, () => succeeds(ABSENT, () => fs.rmdirSync(this.path())));
      if (removed !== undefined) return removed;
      const names = unless(ABSENT, () => fs.readdirSync(this.path())) ?? [];
      for (const name of names) fs.rmSync(this.path(name), { recursive: true, force: true });
    }
  }

  private removeLock(): void {
    if (!this.keepsSticky || isSticky(this.site.lock)) fs.rmdirSync(this.site.lock);
  }

  private publishStaged(transaction: Transaction): void {
    const text = unless(ABSENT, () => fs.readFileSync(this.path(transaction), "utf8"));
    if (text !== undefined && parseHead(text, this.path(transaction))) this.moveHead(transaction, eventLineOf(text));
  }

  private moveHead(transaction: Transaction, eventLine: string): boolean {
    if (this.site.settings.sync) unless(ABSENT, () => [dirname(this.site.file), this.path()].forEach(syncFolder));
    this.site.log(eventLine);
    return succeeds(ABSENT, () => rename(this.path(transaction), this.site.head));
  }

  private has(name: string): boolean {
    return succeeds(ABSENT, () => fs.lstatSync(this.path(name)));
  }

  /** False if the token is gone. */
  private renew(): boolean {
    const old = this.path();
    return succeeds(ABSENT, () => this.placeToken((path) => rename(old, path)));
  }

  private placeToken(place: (path: string) => void): void {
    const nonce = randomUUID().slice(-12);
    const token = encodeToken({ since: Date.now(), pid: process.pid, host: HOST, agent: this.agent, nonce });
    const name = this.isVoid ? token + VOID_MARK : token;
    const since = performance.now();
    place(this.site.lock + sep + name);
    this.name = name;
    this.since = since;
  }

  private path(inside?: string): string {
    return this.site.lock + sep + this.name + (inside === undefined ? "" : sep + inside);
  }
}

/** Undefined if there is no such path. */
function isSticky(path: string): boolean | undefined {
  const stats = unless(ABSENT, () => fs.lstatSync(path));
  return stats && (stats.mode & STICKY) !== 0;
}
