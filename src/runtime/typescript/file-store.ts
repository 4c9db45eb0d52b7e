import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { appendLine } from "./append-line.js";
import { contentHash, isContentHash } from "./content-hash.js";
import { codeOf, UsageError } from "./errors.js";
import { type Author, EXTERNAL_AGENT } from "./event.js";
import { ABSENT, readWhole, replaceFile, succeeds, unless, worked, writeTemporary } from "./file-calls.js";
import { commitFile, type Found, type Prepared, readFound } from "./file-commit.js";
import { watchFiles } from "./file-watch.js";
import type { Head } from "./head.js";
import { touchFromThread } from "./heartbeat-thread.js";
import type { LockSite } from "./held-lock.js";
import { Journal } from "./journal.js";
import { LastRevision } from "./last-revision.js";
import * as layout from "./layout.js";
import { MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_RECORDS_BYTES } from "./limits.js";
import { encodeLiveRecord, isInvocationId, type LiveRecord, MISSED_LEASES } from "./live-record.js";
import { LogScan, type WriteVisitor } from "./log-scan.js";
import type { LockSettings } from "./manifest.js";
import { publishedLines } from "./revision.js";
import { Root } from "./root-paths.js";
import { encodeRunFile, parseRunFile } from "./run-file.js";
import type { Plan, Presence, Snapshot, StateFile, Store, Stretch } from "./store.js";
import { decodeText } from "./text-encoding.js";
import { inTurn, letOthersRun } from "./turns.js";

/** Content from this size up is written out before the lock is taken. */
const LARGE_BYTES = 256 * 1024;
/** A live writer's head follows its content within about this long. */
const READ_RETRIES_MS = [1, 2];
const REWRITE_POLL_MS = 10;
const NOT_WRITABLE = ["EACCES", "EPERM", "EROFS"];

/** The store of a fleet whose agents share one machine's file system. docs/formats.md describes what it writes. */
export class FileStore implements Store {
  private readonly root: Root;
  private readonly logFile: string;
  private readonly runFile: string;
  private readonly spare: string;
  private readonly settings: LockSettings;

  constructor(root: string, logFile: string, settings: LockSettings) {
    this.root = new Root(root);
    this.logFile = this.root.locate(logFile);
    this.runFile = this.root.locate(layout.RUN_FILE);
    this.spare = this.root.locate(layout.SPARE_TOKEN);
    this.settings = settings;
  }

  /** The real paths of a state file, its head and its lock. */
  siteOf(path: string): LockSite {
    const { settings, spare } = this;
    const file = this.root.locate(path);
    const lock = layout.lockPath(file, settings.foreign);
    const log = (line: string) => this.log(publishedLines(line));
    return { shown: path, file, head: layout.headPath(file), lock, spare, settings, log };
  }

  async read(file: StateFile, run: string): Promise<Snapshot> {
    await letOthersRun();
    const site = this.siteOf(file.path);
    let found = readFound(site);
    for (const pauseMs of READ_RETRIES_MS) {
      if (describingHead(found)) break;
      await sleep(pauseMs);
      found = readFound(site);
    }
    if (this.settings.foreign === "flock" && file.format === "json") found = await onceWhole(site, found);
    const { content, hash } = found;
    const head = describingHead(found);
    if (head) return { content, head };
    try {
      return await this.underLock(site, file, { agent: EXTERNAL_AGENT, run, invocation: null }, () => undefined);
    } catch (error) {
      // An input in a read-only folder cannot get a head. With no lock there, no commit is waiting to be finished.
      if (!NOT_WRITABLE.includes(codeOf(error) ?? "") || fs.existsSync(site.lock)) throw error;
      return { content, head: { rev: 0, hash, pieces: {} } };
    }
  }

  peek(file: StateFile): { hash: string | null; head: Head | undefined } {
    const found = readFound(this.siteOf(file.path));
    return { hash: found.hash, head: describingHead(found) };
  }

  async commit(file: StateFile, author: Author, plan: Plan, expectedContent?: Uint8Array): Promise<Head> {
    if (this.settings.foreign === "flock") {
      throw new UsageError(
        `Cannot write ${file.path}: the spec sets locks.foreign to "flock", which Node cannot take. Write it from Python.`,
      );
    }
    const site = this.siteOf(file.path);
    const prepared = this.prepare(file, expectedContent);
    try {
      return (await this.underLock(site, file, author, plan, prepared)).head;
    } finally {
      if (prepared) worked(() => fs.unlinkSync(prepared.path));
    }
  }

  append(path: string, line: string): number {
    return appendLine(this.root.locate(path), line, this.settings.sync);
  }

  async readAppended(path: string): Promise<Buffer | null> {
    await letOthersRun();
    return readWhole(this.root.locate(path), path, MAX_RECORDS_BYTES)?.content ?? null;
  }

  readFrom(path: string, offset: number): Stretch | undefined {
    return readWhole(this.root.locate(path), path, MAX_RECORDS_BYTES, undefined, offset);
  }

  readPart(path: string, offset: number, length = Infinity): Buffer | null {
    return readWhole(this.root.locate(path), path, MAX_RECORDS_BYTES, undefined, offset, length)?.content ?? null;
  }

  putCache(path: string, content: Uint8Array): void {
    replaceFile(this.root.locate(path), content, this.temporaryFolder(), false);
  }

  sizeOf(path: string): number | undefined {
    const stats = unless(ABSENT, () => fs.statSync(this.root.locate(path)));
    return stats?.isFile() ? stats.size : undefined;
  }

  mayHold(path: string): boolean {
    const { lock, file, head } = this.siteOf(path);
    return [lock, file, head].some((each) => fs.existsSync(each));
  }

  isBusy(path: string): boolean {
    const stats = unless(ABSENT, () => fs.statSync(this.siteOf(path).lock, { throwIfNoEntry: false }));
    return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < this.settings.leaseMs;
  }

  watch(path: string, onChange: () => void): () => void {
    const { file, head } = this.siteOf(path);
    return watchFiles([file, head, this.runFile], onChange);
  }

  list(folder: string): string[] {
    return unless(ABSENT, () => fs.readdirSync(this.root.locate(folder))) ?? [];
  }

  log(eventLine: string): void {
    appendLine(this.logFile, eventLine, this.settings.sync);
  }

  writesOf(path: string, visit: WriteVisitor): Promise<void> {
    return this.scan(visit, path).readAll();
  }

  knowsRun(run: string): Promise<boolean> {
    return new Journal(this.root.folder, this.logFile).knowsRun(run);
  }

  putBlob(content: Uint8Array, hash = contentHash(content)): string {
    const path = join(this.root.locate(layout.BLOB_FOLDER), hash);
    // A blob that is used again is touched, so that compaction does not take it for an expired one.
    const now = new Date();
    if (!succeeds([...ABSENT, "EPERM"], () => fs.utimesSync(path, now, now))) this.replace(path, content);
    return hash;
  }

  getBlob(hash: string): Buffer | null {
    if (!isContentHash(hash)) return null;
    const path = `${layout.BLOB_FOLDER}/${hash}`;
    const content = readWhole(this.root.locate(path), path, MAX_FILE_BYTES)?.content;
    return content && contentHash(content) === hash ? content : null;
  }

  currentRun(): string | undefined {
    // Asking first is cheaper than the error, and many fleets never start a run.
    if (!fs.existsSync(this.runFile)) return undefined;
    const bytes = readWhole(this.runFile, layout.RUN_FILE, MAX_LINE_BYTES)?.content;
    return bytes && parseRunFile(decodeText(bytes, layout.RUN_FILE));
  }

  setCurrentRun(id: string): void {
    this.replace(this.runFile, Buffer.from(encodeRunFile(id)));
  }

  announce(invocation: string, record: Omit<LiveRecord, "format">): Presence {
    const path = this.livePath(invocation);
    const write = () => replaceFile(path, Buffer.from(encodeLiveRecord(record)), this.temporaryFolder(), false);
    write();
    return {
      beat: () => {
        const now = new Date();
        // A root that was removed is not brought back for a heartbeat.
        if (!succeeds(ABSENT, () => fs.utimesSync(path, now, now)) && fs.existsSync(dirname(path))) write();
      },
      withdraw: () => unless(ABSENT, () => fs.unlinkSync(path)),
    };
  }

  isAlive(invocation: string, leaseMs = MISSED_LEASES * this.settings.leaseMs): boolean {
    if (!isInvocationId(invocation)) return false;
    const stats = unless(ABSENT, () => fs.statSync(this.livePath(invocation), { throwIfNoEntry: false }));
    return stats !== undefined && Date.now() - stats.mtimeMs <= leaseMs;
  }

  keepAlive(invocation: string): void {
    touchFromThread(this.livePath(invocation), this.settings.leaseMs / 2);
  }

  private livePath(invocation: string): string {
    return join(this.root.locate(layout.LIVE_FOLDER), invocation);
  }

  private underLock(
    site: LockSite,
    file: StateFile,
    author: Author,
    plan: Plan,
    prepared?: Prepared,
  ): Promise<Snapshot> {
    const lastRevision = new LastRevision(file.path, {
      markers: () => this.root.locate(layout.WRITTEN_FOLDER),
      scan: (visit, path) => this.scan(visit, path),
      sync: this.settings.sync,
    });
    const putBlob = (content: Uint8Array, hash: string) => void this.putBlob(content, hash);
    const began = performance.now();
    let planMs = 0;
    const timedPlan: Plan = (current) => {
      const start = performance.now();
      const change = plan(current);
      planMs = performance.now() - start;
      return change;
    };
    const commit = () => commitFile({ site, file, author, plan: timedPlan, began, prepared, lastRevision, putBlob });
    return inTurn(site.file, commit, () => planMs);
  }

  private prepare(file: StateFile, content: Uint8Array | undefined): Prepared | undefined {
    if (!content || content.length < LARGE_BYTES) return undefined;
    const hash = contentHash(content);
    if (file.keepsValues && file.format !== "json") this.putBlob(content, hash);
    return { content, hash, path: writeTemporary(this.temporaryFolder(), content, this.settings.sync) };
  }

  private scan(visit: WriteVisitor, file?: string): LogScan {
    return new LogScan(this.logFile, this.root.locate(layout.ARCHIVE_FOLDER), visit, file);
  }

  private replace(path: string, content: Uint8Array): void {
    replaceFile(path, content, this.temporaryFolder(), this.settings.sync);
  }

  private temporaryFolder(): string {
    return this.root.locate(layout.TEMPORARY_FOLDER);
  }
}

/** Node cannot take the flock of a writer that rewrites the file in place, so it waits up to a lease for whole JSON. */
async function onceWhole(site: LockSite, first: Found): Promise<Found> {
  const isWhole = ({ content }: Found) => !content || worked(() => JSON.parse(decodeText(content, site.shown)));
  const deadline = performance.now() + site.settings.leaseMs;
  let found = first;
  while (!describingHead(found) && !isWhole(found) && performance.now() < deadline) {
    await sleep(REWRITE_POLL_MS);
    found = readFound(site);
  }
  return found;
}

/** The head, if it describes the content. A file that is absent and has none was never written. */
function describingHead({ hash, head }: Found): Head | undefined {
  if (head) return head.hash === hash ? head : undefined;
  return hash === null ? { rev: 0, hash, pieces: {} } : undefined;
}
