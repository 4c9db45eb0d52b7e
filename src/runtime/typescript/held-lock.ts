import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { dirname, sep } from "node:path";
import { ABSENT, rename, succeeds, syncFolder, unless, withParent, writeNew } from "./file-calls.js";
import { eventLineOf, parseHead } from "./head.js";
import { encodeToken, parseToken } from "./lock-token.js";
import type { LockSettings } from "./manifest.js";

/** The sticky bit tells an empty lock of ours from a foreign writer's. */
export const STICKY = 0o1000;
export const HOST = hostname();

/** Linux says ENOTEMPTY, and POSIX allows EEXIST. */
export const NOT_EMPTY = ["ENOTEMPTY", "EEXIST"];

/** One state file's real paths, and what publishing a commit to it needs. */
export interface LockSite {
  /** The file's path as messages show it. */
  shown: string;
  file: string;
  head: string;
  lock: string;
  settings: LockSettings;
  log(eventLine: string): void;
}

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

  private constructor(site: LockSite, agent: string) {
    this.site = site;
    this.agent = agent;
  }

  /** Undefined if somebody else has the lock. */
  static tryAcquire(site: LockSite, agent: string): HeldLock | undefined {
    const makeLock = () => withParent(site.lock, () => fs.mkdirSync(site.lock, STICKY | 0o777));
    if (!succeeds(["EEXIST"], makeLock)) return undefined;
    const held = new HeldLock(site, agent);
    try {
      if (!succeeds(ABSENT, () => held.placeToken((path) => fs.mkdirSync(path)))) return undefined;
    } catch (error) {
      held.removeLock();
      throw error;
    }
    const tokens = unless(ABSENT, () => fs.readdirSync(site.lock))?.filter(parseToken);
    if (tokens?.length === 1 && tokens[0] === held.name) return held;
    held.release();
    return undefined;
  }

  /** Fences a token's holder, and finishes or voids its commit. False if the token is no longer there. */
  static takeOver(site: LockSite, token: string, agent: string): boolean {
    const held = new HeldLock(site, agent);
    if (!succeeds(ABSENT, () => held.placeToken((path) => rename(site.lock + sep + token, path)))) return false;
    held.settle();
    return true;
  }

  /** Starts a new lease if half of this one is used, so that a large commit is not taken for a stuck one. */
  renewIfDue(): void {
    if (performance.now() - this.since < this.site.settings.leaseMs / 2) return;
    const old = this.path();
    unless(ABSENT, () => this.placeToken((path) => rename(old, path)));
  }

  stageContent(content: Uint8Array, mode: number | undefined, prepared?: string): void {
    const staged = this.path("state");
    if (prepared && succeeds(["EXDEV", ...ABSENT], () => rename(prepared, staged))) {
      if (mode !== undefined) fs.chmodSync(staged, mode);
    } else writeNew(staged, content, this.site.settings.sync, mode);
  }

  stageDeletion(): void {
    fs.mkdirSync(this.path("trash"));
  }

  stageHead(transaction: Transaction, headText: string): void {
    const { settings, lock } = this.site;
    writeNew(this.path(transaction), Buffer.from(headText), settings.sync);
    if (settings.sync) [this.path(), lock, dirname(lock)].forEach(syncFolder);
  }

  /** The one system call at which the change happens. */
  commit(effect: "replace" | "keep" | "delete"): void {
    if (effect === "replace") rename(this.path("state"), this.site.file);
    else if (effect === "keep") fs.unlinkSync(this.path("state"));
    else rename(this.site.file, this.path(`trash${sep}state`));
  }

  /** False if the token was taken away, in which case the successor publishes. */
  publish(transaction: Transaction, eventLine: string): boolean {
    if (this.site.settings.sync) unless(ABSENT, () => [dirname(this.site.file), this.path()].forEach(syncFolder));
    this.site.log(eventLine);
    return succeeds(ABSENT, () => rename(this.path(transaction), this.site.head));
  }

  /** Decides for good whether what is staged in the token was committed, publishes it if so, and releases. */
  settle(): void {
    // These are the fences: until now, a rename that had already resolved its paths could still succeed.
    unless(ABSENT, () => rename(this.path("state"), this.path("void")));
    unless([...ABSENT, ...NOT_EMPTY], () => fs.rmdirSync(this.path("trash")));

    if (!this.has("void")) this.publishStaged("tx");
    if (this.has("trash")) this.publishStaged("tx-delete");
    this.release();
  }

  release(): void {
    const removeToken = () => succeeds(ABSENT, () => fs.rmdirSync(this.path()));
    for (;;) {
      const removed = unless(NOT_EMPTY, removeToken);
      // If the token was gone, the lock is somebody else's by now.
      if (removed !== undefined) return removed ? this.removeLock() : undefined;
      this.emptyToken();
    }
  }

  /** A staged head goes first: without the rest beside it, it would pass for a committed one. */
  private emptyToken(): void {
    const names = unless(ABSENT, () => fs.readdirSync(this.path())) ?? [];
    const isHead = (name: string) => name.startsWith("tx");
    for (const name of [...names.filter(isHead), ...names.filter((name) => !isHead(name))]) {
      fs.rmSync(this.path(name), { recursive: true, force: true });
    }
  }

  private removeLock(): void {
    unless([...ABSENT, ...NOT_EMPTY, "EPERM"], () => fs.rmdirSync(this.site.lock));
  }

  private publishStaged(transaction: Transaction): void {
    const text = unless(ABSENT, () => fs.readFileSync(this.path(transaction), "utf8"));
    if (text !== undefined && parseHead(text, this.path(transaction))) this.publish(transaction, eventLineOf(text));
  }

  private has(name: string): boolean {
    return fs.lstatSync(this.path(name), { throwIfNoEntry: false }) !== undefined;
  }

  private placeToken(place: (path: string) => void): void {
    const nonce = randomUUID().slice(-12);
    const name = encodeToken({ since: Date.now(), pid: process.pid, host: HOST, agent: this.agent, nonce });
    const since = performance.now();
    place(this.site.lock + sep + name);
    this.name = name;
    this.since = since;
  }

  private path(inside?: string): string {
    return this.site.lock + sep + this.name + (inside === undefined ? "" : sep + inside);
  }
}
