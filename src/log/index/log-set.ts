import { resolve } from "node:path";
import { segmentsOf } from "../find-logs.js";
import type { LogOptions } from "../log-types.js";
import type { Block } from "./block.js";
import { FileIndex, type IndexOptions } from "./file-index.js";

export interface FileBlock {
  file: FileIndex;
  block: Block;
}

/** The indexes of some logs, each of which is its rotated segments and then its live file. */
export class LogSet implements Disposable {
  logs: FileIndex[][] = [];
  private readonly paths: string[];
  private relistings = 0;
  private disposed = false;

  constructor(private readonly options: Omit<LogOptions, "mapping"> & IndexOptions) {
    this.paths = [...new Set(options.paths.map((path) => resolve(path)))];
  }

  get files(): FileIndex[] {
    return this.logs.flat();
  }

  /** Changes whenever rows have gone, or have come anywhere but at a log's end. */
  get epoch(): string {
    return `${this.relistings}:${this.files.reduce((sum, file) => sum + file.resets, 0)}`;
  }

  /** From 0 to 1. */
  get progress(): number {
    const { files } = this;
    const bytes = files.reduce((sum, file) => sum + (file.log?.file.size ?? 0), 0);
    return bytes === 0 ? 1 : 1 - this.backlog / bytes;
  }

  get backlog(): number {
    return this.files.reduce((sum, file) => sum + file.backlog, 0);
  }

  /** Each log's blocks, in order. */
  blocks(): FileBlock[][] {
    return this.logs.map((files) => files.flatMap((file) => file.blocks.map((block) => ({ file, block }))));
  }

  /** Opens the live files alone, which is all that showing the last rows needs. */
  async openLive(): Promise<void> {
    this.listSegments();
    for (const files of this.logs) await files.at(-1)!.open();
  }

  async refresh(): Promise<void> {
    this.listSegments();
    for (const file of this.files) await file.open();
    for (const file of this.files) await file.scan();
  }

  saveCaches(): void {
    for (const file of this.files) file.saveCache();
  }

  [Symbol.dispose](): void {
    this.disposed = true;
    for (const file of this.files) file[Symbol.dispose]();
    this.logs = [];
  }

  private listSegments(): void {
    if (this.disposed) return;
    const before = new Map(this.files.map((file) => [file.path, file]));
    const taken = new Set<string>();
    const logs = this.paths.map((path, index) => {
      const segments = segmentsOf(path, index === 0 ? this.options.root : undefined);
      const own = segments.filter(
        (segment) => segment === path || !(taken.has(segment) || this.paths.includes(segment)),
      );
      for (const segment of own) taken.add(segment);
      return own.map((segment) => before.get(segment) ?? new FileIndex(segment, this.options));
    });
    if (taken.size === before.size && [...taken].every((path) => before.has(path))) return;
    for (const [path, file] of before) if (!taken.has(path)) file[Symbol.dispose]();
    this.logs = logs;
    this.relistings++;
  }
}
