import { statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../../base/refusal.js";
import { orNothing } from "../../base/or-nothing.js";
import { detectRules, SAMPLE_BYTES, sampleRecords } from "../dialect/detect-dialect.js";
import { Dialect, type DialectRules } from "../dialect/dialect.js";
import { changeSince, type FileMark, markOf, stampOf } from "../file-change.js";
import { type FieldMapping, type FileStatus, NAME_ROLES } from "../log-types.js";
import { type OpenedLog, openLog } from "../records/log-file.js";
import { Block, type BlockData, type StoredBlock } from "./block.js";
import { type CachedIndex, openCachedIndex, saveBlocks } from "./index-cache.js";
import { scanFile } from "./scan-file.js";
import { scanRange } from "./scan-range.js";

/** A last block smaller than this is built again with what is appended, so that single appends make no tiny blocks. */
const SMALL_BLOCK_BYTES = 256 << 10;
const MIN_CACHED_BYTES = 1 << 20;

export interface IndexOptions {
  mapping: FieldMapping;
  /** How long a half-written last line may wait for its rest before it is shown as unreadable. */
  patienceMs: number;
  /** Leave a cached column on disk until it is used, which suits a command that asks one question. */
  lazy?: boolean;
  /** Called as blocks are added. */
  onProgress?: () => void;
  /** Beyond its first blocks, a large file waits for this. */
  resumed?: Promise<void>;
}

/** The index of one file, which `open` and then `scan` bring up to date. */
export class FileIndex implements Disposable {
  log: OpenedLog | undefined;
  mark: FileMark | undefined;
  dialect = new Dialect();
  /** Counts the times that the rows have started again. */
  resets = 0;
  private settledBlocks: Block[] = [];
  /** A half-written last line that has waited too long. It is dropped if the rest comes after all. */
  private stumpBlocks: Block[] = [];
  private waiting = false;
  private needsScan = false;
  private cached: CachedIndex | undefined;
  private cachedEnd = 0;
  private seenStamp: string | undefined;
  private problem: string | undefined;
  private lastReset: FileStatus["lastReset"];
  private disposed = false;

  constructor(
    readonly path: string,
    private readonly options: IndexOptions,
  ) {}

  get blocks(): Block[] {
    return this.stumpBlocks.length > 0 ? [...this.settledBlocks, ...this.stumpBlocks] : this.settledBlocks;
  }

  /** Where reading goes on. */
  get end(): { offset: number; line: number } {
    return endOf(this.settledBlocks);
  }

  get backlog(): number {
    return this.needsScan ? (this.log?.file.size ?? 0) - this.end.offset : 0;
  }

  get status(): FileStatus {
    const { path, log, problem, lastReset } = this;
    const bytes = log?.file.size ?? 0;
    const pendingBytes = this.waiting && this.stumpBlocks.length === 0 ? bytes - this.end.offset : 0;
    const state = problem ? "refused" : log ? "present" : "absent";
    return { path, state, problem, lastReset, decoded: log?.decoded ?? false, bytes, pendingBytes };
  }

  /** Looks at the file as it is now, and drops the rows that it no longer has. */
  async open(): Promise<void> {
    const stamp = orNothing(() => stampOf(statSync(this.path))) ?? "";
    if (stamp === this.seenStamp) return;
    this.seenStamp = stamp;
    this.problem = undefined;
    const log = await openLog(this.path).catch((error) => void (this.problem = messageOf(error)));
    if (this.disposed) return log?.file[Symbol.dispose]();

    const change = this.mark && (log ? changeSince(this.mark, log) : this.problem ? "replaced" : "deleted");
    if (change === "truncated" || change === "replaced" || change === "deleted") this.lastReset = change;
    if (change && change !== "none" && change !== "appended") this.clear();
    if (log && (change !== "appended" || this.mark!.size < SAMPLE_BYTES)) this.detectDialect(log);
    this.log?.file[Symbol.dispose]();
    this.log = log;
    this.mark = log && markOf(log);
    this.needsScan = log !== undefined;
  }

  async scan(): Promise<void> {
    const { log } = this;
    if (!log || this.disposed) return;
    if (this.needsScan) {
      if (this.settledBlocks.length === 0 && log.file.size >= MIN_CACHED_BYTES) await this.loadCache(log);
      await this.scanBacklog(log);
      this.needsScan = false;
    }
    const hasWaited = Math.abs(Date.now() - log.stats.mtimeMs) >= this.options.patienceMs;
    if (this.waiting && hasWaited && this.stumpBlocks.length === 0 && !this.disposed) {
      const { blocks } = scanRange(log.file, this.dialect, { from: this.end.offset, until: Infinity, final: true });
      for (const data of blocks) this.stumpBlocks.push(new Block(data, endOf(this.blocks).line));
    }
  }

  /** An entry is written whole, so it is renewed only once the log has grown by a good part. */
  saveCache(): void {
    const grown = this.end.offset - this.cachedEnd;
    if (!this.mark || this.needsScan || grown < Math.max(MIN_CACHED_BYTES, this.cachedEnd / 10)) return;
    saveBlocks(this.path, this.mark, this.dialect.rules, this.settledBlocks);
    this.cachedEnd = this.end.offset;
  }

  [Symbol.dispose](): void {
    this.disposed = true;
    this.log?.file[Symbol.dispose]();
    this.log = undefined;
    this.clear();
  }

  private detectDialect(log: OpenedLog): void {
    const rules = this.cachedRules(log) ?? detectRules(sampleRecords(log.file), this.options.mapping);
    if (this.readsBy(rules)) return;
    this.dialect = new Dialect(rules);
    this.clear();
  }

  private cachedRules(log: OpenedLog): DialectRules | undefined {
    if (log.file.size < MIN_CACHED_BYTES) return undefined;
    using cached = openCachedIndex(this.path, log, this.options.mapping);
    return cached?.rules;
  }

  private readsBy(rules: DialectRules): boolean {
    return JSON.stringify(rules) === JSON.stringify(this.dialect.rules);
  }

  private async loadCache(log: OpenedLog): Promise<void> {
    this.cached?.[Symbol.dispose]();
    this.cached = openCachedIndex(this.path, log, this.options.mapping);
    for (const stored of this.cached && this.readsBy(this.cached.rules) ? this.cached.blocks : []) {
      this.append(this.options.lazy ? stored : { header: stored.header, buffer: stored.read(0, stored.bytes) });
      if (this.options.lazy || this.settledBlocks.length % 32 > 0) continue;
      this.options.onProgress?.();
      await nextTurn();
      await this.options.resumed;
      if (this.disposed) return;
    }
    this.cachedEnd = this.end.offset;
  }

  private async scanBacklog({ file }: OpenedLog): Promise<void> {
    if (this.disposed || this.end.offset === file.size) return;
    const last = this.settledBlocks.at(-1)?.header;
    const from = last && last.end - last.start < SMALL_BLOCK_BYTES ? last.start : this.end.offset;
    for await (const { blocks, waiting } of scanFile(file, this.dialect, from, this.options.resumed)) {
      if (this.disposed) return;
      if (this.settledBlocks.at(-1)?.header.start === blocks[0]?.header.start) this.settledBlocks.pop();
      this.stumpBlocks = [];
      this.waiting = waiting;
      for (const data of blocks) this.append(data);
      this.options.onProgress?.();
    }
  }

  private append(data: BlockData | StoredBlock): void {
    const block = new Block(data, this.end.line);
    // Or the first filter would wait for all of them.
    if (!this.options.lazy) for (const role of NAME_ROLES) block.tally(role);
    this.settledBlocks.push(block);
  }

  private clear(): void {
    if (this.blocks.length > 0) this.resets++;
    this.settledBlocks = [];
    this.stumpBlocks = [];
    this.waiting = false;
    this.cached?.[Symbol.dispose]();
    this.cached = undefined;
    this.cachedEnd = 0;
  }
}

function endOf(blocks: readonly Block[]): { offset: number; line: number } {
  const last = blocks.at(-1);
  return last ? { offset: last.header.end, line: last.firstLine + last.header.lineBreaks } : { offset: 0, line: 1 };
}
