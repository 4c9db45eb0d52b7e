import { readFileSync } from "node:fs";
import { contentHash } from "./content-hash.js";
import { codeOf, FleetError } from "./errors.js";
import type { Author } from "./event.js";
import { ABSENT, readWhole, unless } from "./file-calls.js";
import { encodeHead, type Head, parseHead } from "./head.js";
import type { HeldLock, LockSite } from "./held-lock.js";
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
export function readFound(site: LockSite): Found {
  const file = readWhole(site.file, site.shown, MAX_FILE_BYTES);
  const headText = unless(ABSENT, () => readFileSync(site.head, "utf8"));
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
          .catch((cause: unknown) => Promise.reject(unpublished(site, cause)));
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

  constructor(request: CommitRequest, lock: HeldLock) {
    this.request = request;
    this.lock = lock;
  }

  run(): Outcome {
    try {
      return this.readAndCommit();
    } finally {
      if (!this.staging) this.lock.release();
    }
  }

  private readAndCommit(): Outcome {
    const { site, file, author, plan, prepared, lastRevision } = this.request;
    const found = readFound(site);
    const { content, hash } = found;
    let head = found.head ?? lastRevision.known();
    if (!head) return { next: "search the log" };

    if (head.hash !== hash || (!found.head && head.rev > 0)) {
      const outside = outsideRevision(file, head, content, hash, author.run);
      if (this.apply(outside, found) !== "published") return { next: "start again" };
      head = outside.head;
    }

    this.lock.renewIfDue();
    const change = plan({ content, head });
    if (!change) return { next: "return", snapshot: { content, head } };
    const newHash = prepared && change.content === prepared.content ? prepared.hash : contentHash(change.content);
    const revision = changeRevision(file, head, change, newHash, author);
    const reached = this.apply(revision, found);
    if (reached === "fenced") return { next: "start again" };
    return {
      next: reached === "published" ? "return" : "see it published",
      snapshot: { content, head: revision.head },
    };
  }

  /** Stages, commits and publishes one revision. */
  private apply(revision: Revision, found: Found): "fenced" | "committed" | "published" {
    const { lock, request } = this;
    const { content, head, eventLine } = revision;
    const effect = head.hash === found.hash ? "keep" : content === null ? "delete" : "replace";
    const transaction = effect === "delete" ? "tx-delete" : "tx";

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
    } catch (error) {
      lock.settle();
      if (ABSENT.includes(codeOf(error) ?? "")) return "fenced";
      throw error;
    }

    try {
      if (!lock.publish(transaction, eventLine)) return "committed";
    } catch {
      return this.publishAgain();
    }
    this.staging = false;
    return "published";
  }

  /** If this fails too, the token stays, and whoever takes it over publishes the commit. */
  private publishAgain(): "committed" {
    try {
      this.lock.settle();
      return "committed";
    } catch (cause) {
      throw unpublished(this.request.site, cause);
    }
  }
}

function unpublished(site: LockSite, cause: unknown): Error {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const message = `The change is in ${site.shown}, so do not repeat it, but it could not be recorded yet: ${reason}`;
  return Object.assign(new FleetError(message, { cause }), { code: codeOf(cause), committed: true });
}
