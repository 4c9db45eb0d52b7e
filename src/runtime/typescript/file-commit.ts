import { closeSync } from "node:fs";
import { contentHash } from "./content-hash.js";
import { codeOf, unrecorded } from "./errors.js";
import type { Author } from "./event.js";
import { ABSENT, readWhole, worked } from "./file-calls.js";
import { encodeHead, type Head, parseHead } from "./head.js";
import type { Effect, HeldLock, LockSite, Transaction } from "./held-lock.js";
import type { LastRevision } from "./last-revision.js";
import { MAX_FILE_BYTES } from "./limits.js";
import { LockWaiter } from "./lock-waiter.js";
import { changeRevision, outsideRevision, type Revision } from "./revision.js";
import type { Plan, Snapshot, StateFile } from "./store.js";

const NO_BYTES = new Uint8Array();
const FENCED =
  "was taken over by other writers each time that this one held it. Make the change quicker, or raise locks.leaseMs.";

/** A file and its head as they were found, which need not belong together. */
export interface Found {
  content: Buffer | null;
  mode: number | undefined;
  hash: string | null;
  head: Head | undefined;
}

/** The file comes first: a commit changes it before the head, so agreeing hashes cannot pair new content with old status. */
export function readFound(site: LockSite, pins?: number[]): Found {
  const file = readWhole(site.file, site.shown, MAX_FILE_BYTES, pins);
  const headText = readWhole(site.head, site.head, MAX_FILE_BYTES, pins)?.content.toString();
  const content = file?.content ?? null;
  const head = headText === undefined ? undefined : parseHead(headText, site.head);
  return { content, mode: file?.mode, hash: contentHash(content), head };
}

/** Large content that was written out before the lock was taken. */
export interface Prepared {
  content: Uint8Array;
  hash: string;
  path: string;
}

export interface CommitRequest {
  site: LockSite;
  file: StateFile;
  author: Author;
  plan: Plan;
  /** When the caller began to wait, by `performance.now()`. */
  began: number;
  prepared: Prepared | undefined;
  lastRevision: LastRevision;
  putBlob(content: Uint8Array, hash: string): void;
}

type Outcome = { next: "return" | "see it published"; snapshot: Snapshot } | { next: "start again" | "search the log" };

/** Runs the commit protocol. Gives the snapshot that `plan` saw, with the head that the commit left. */
export async function commitFile(request: CommitRequest): Promise<Snapshot> {
  const { site, author, lastRevision } = request;
  const waiter = new LockWaiter(site, author.agent, request.began);
  for (;;) {
    const outcome = await waiter.whenHeld((lock) => new Attempt(request, lock).run());
    switch (outcome.next) {
      case "return":
        return outcome.snapshot;
      case "see it published":
        await new LockWaiter(site, author.agent)
          .whenHeld((lock) => lock.release())
          .catch((cause: unknown) => Promise.reject(unrecorded(site.shown, cause)));
        return outcome.snapshot;
      case "search the log":
        await waiter.apart(() => lastRevision.search());
        break;
      case "start again":
        await waiter.backOff(FENCED);
    }
  }
}

/** One holding of the lock. It is synchronous throughout. */
class Attempt {
  private readonly request: CommitRequest;
  private readonly lock: HeldLock;
  /** While true, the token may hold a commit, and is settled rather than just released. */
  private staging = false;
  /**
   * Descriptors of the file and its head. Freeing a replaced file's blocks is the dearest part of a rename, and it waits
   * for the last descriptor, so keeping these open moves that work out of the lock.
   */
  private readonly pins: number[] = [];

  constructor(request: CommitRequest, lock: HeldLock) {
    this.request = request;
    this.lock = lock;
  }

  run(): Outcome {
    try {
      return this.readAndCommit();
    } finally {
      if (!this.staging) this.lock.release();
      for (const fd of this.pins) worked(() => closeSync(fd));
    }
  }

  private readAndCommit(): Outcome {
    const { site, file, author, plan, prepared, lastRevision } = this.request;
    const found = readFound(site, this.pins);
    const { content, hash } = found;
    let head = found.head ?? lastRevision.known();
    if (!head) return { next: "search the log" };

    if (head.hash !== hash || (!found.head && head.rev > 0)) {
      const outside = outsideRevision(file, head, content, hash, author.run);
      if (!this.commit(outside, found) || !this.publish(outside, found)) return { next: "start again" };
      head = outside.head;
    }

    this.lock.renewIfDue();
    const change = plan({ content, head });
    if (!change) return { next: "return", snapshot: { content, head } };
    const newHash = prepared && change.content === prepared.content ? prepared.hash : contentHash(change.content);
    const revision = changeRevision(file, head, change, newHash, author);
    if (!this.commit(revision, found)) return { next: "start again" };
    try {
      const next = this.publish(revision, found) ? "return" : "see it published";
      return { next, snapshot: { content, head: revision.head } };
    } catch (cause) {
      throw unrecorded(site.shown, cause);
    }
  }

  /** Stages and commits one revision. False if this writer was fenced. */
  private commit(revision: Revision, found: Found): boolean {
    const { lock, request } = this;
    const { content, head, eventLine } = revision;
    const { effect, transaction } = stepsOf(revision, found);

    if (!found.head) request.lastRevision.markWritten();
    if (revision.needsBlob && content && head.hash) request.putBlob(content, head.hash);
    lock.renewIfDue();
    this.staging = true;
    try {
      if (effect === "delete") lock.stageDeletion();
      else if (effect === "keep" || !content) lock.stageContent(NO_BYTES, undefined);
      else
        lock.stageContent(
          content,
          found.mode,
          content === request.prepared?.content ? request.prepared.path : undefined,
        );
      lock.stageHead(transaction, encodeHead(head, eventLine));
      lock.commit(effect);
      return true;
    } catch (error) {
      lock.settle();
      if (ABSENT.includes(codeOf(error) ?? "")) return false;
      throw error;
    }
  }

  /** False if the lock is no longer held. If this throws, the token stays, and whoever takes it over publishes. */
  private publish(revision: Revision, found: Found): boolean {
    try {
      if (!this.lock.publish(stepsOf(revision, found).transaction, revision.eventLine)) return false;
    } catch {
      this.lock.settle();
      return false;
    }
    this.staging = false;
    return true;
  }
}

function stepsOf({ content, head }: Revision, found: Found): { effect: Effect; transaction: Transaction } {
  if (head.hash === found.hash) return { effect: "keep", transaction: "tx" };
  return content === null ? { effect: "delete", transaction: "tx-delete" } : { effect: "replace", transaction: "tx" };
}
