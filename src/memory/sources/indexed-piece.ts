import { statSync } from "node:fs";
import { messageOf } from "../../base/refusal.js";
import { unquotedFault } from "../../fleet/rights/unquoted-fault.js";
import { orNothing } from "../../base/or-nothing.js";
import { stampOf } from "../../log/file-change.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { readFound } from "../../runtime/typescript/file-commit.js";
import type { FileStore } from "../../runtime/typescript/file-store.js";
import type { SavedHead } from "../../runtime/typescript/head.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { DEFAULT_IMPORTANCE } from "../../runtime/typescript/memory-types.js";
import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { openSlot } from "../../runtime/typescript/piece-format.js";
import type { PieceType } from "../../runtime/typescript/piece-type.js";
import { RecordFollower } from "../../runtime/typescript/record-follower.js";
import { chunksOf } from "../search/chunks.js";
import type { Corpus } from "../search/corpus.js";
import { LoggedCommits, type Provenance, recordKey } from "./logged-commits.js";
import { pathsOf } from "./piece-files.js";
import type { Source, SourceProblem } from "./source.js";
import { valueText } from "./value-text.js";

/** Of one value or record. Its thousands of chunks take minutes to embed. */
const MAX_INDEXED_BYTES = 1024 * 1024;

interface IndexedFile {
  path: string;
  stamp: string;
  entries: number[];
  problem?: string | undefined;
  follower?: RecordFollower;
  /** The chunks of records whose event was not in the log yet. */
  unsigned: { key: string; occurrence: number; entries: number[] }[];
  /** How many records have had each key. */
  counts: Map<string, number>;
}

/** The present values of one piece, in every run that has a file of its own, as chunks. */
export class IndexedPiece implements Source {
  private readonly files = new Map<string, IndexedFile>();
  private readonly commits: LoggedCommits;

  constructor(
    private readonly corpus: Corpus,
    private readonly store: FileStore,
    private readonly type: PieceType,
    logFile: string,
  ) {
    this.commits = new LoggedCommits(store, logFile, type.spec.name);
  }

  refresh(): void {
    const paths = new Set(pathsOf(this.store, this.type.spec.file));
    for (const file of this.files.values()) {
      if (paths.has(file.path)) continue;
      this.empty(file);
      this.files.delete(file.path);
    }
    for (const path of paths) {
      const file = this.files.get(path) ?? {
        path,
        stamp: "",
        entries: [],
        unsigned: [],
        counts: new Map<string, number>(),
      };
      this.files.set(path, file);
      try {
        this.refreshFile(file);
      } catch (error) {
        this.empty(file);
        file.problem = this.type.spec.key === undefined ? messageOf(error) : unquotedFault(messageOf(error));
        delete file.follower;
      }
    }
  }

  problems(): SourceProblem[] {
    const piece = this.type.spec.name;
    return [...this.files.values()].flatMap(({ problem }) => (problem ? [{ message: problem, piece }] : []));
  }

  private refreshFile(file: IndexedFile): void {
    const site = this.store.siteOf(file.path);
    const [content, head] = [site.file, site.head].map((path) => orNothing(() => statSync(path)));
    const stamp = [content, head].map((stats) => stats && stampOf(stats)).join();
    if (stamp === file.stamp) return this.sign(file);
    file.stamp = stamp;
    const run = matchTemplate(this.type.spec.file, file.path)?.run ?? null;
    const unknown = { agent: null, run, time: content?.mtime.toISOString() ?? null };
    if (this.type.spec.concurrency === "append-only") this.readRecords(file, unknown);
    else this.readValue(file, unknown);
  }

  private readValue(file: IndexedFile, unknown: Provenance): void {
    const { spec } = this.type;
    this.empty(file);
    const { content, hash, head } = readFound(this.store.siteOf(file.path));
    const record = head?.hash === hash ? getOwn(head.pieces, spec.name) : undefined;
    // A reader must ask for a partial value by name, which a recall cannot.
    if (record?.status === "partial") return;
    const slot = openSlot(spec, file.path, content, false);
    if (!slot.present) return;
    const isLastCommit = record?.version === head?.rev;
    if (record && !isLastCommit) this.commits.readNew();
    const logged =
      record &&
      (isLastCommit ? (head as SavedHead).event.timestamp : this.commits.ofWrite(file.path, record.version)?.time);
    const provenance = record?.run ? { agent: record.agent, run: record.run, time: logged ?? unknown.time } : unknown;
    this.addValue(file, slot.value(), provenance);
  }

  private readRecords(file: IndexedFile, unknown: Provenance): void {
    const onCorrupt = ({ message }: Error): void => void (file.problem = message);
    const [before, isFirst] = [file.problem, !file.follower];
    file.follower ??= new RecordFollower(this.store, { path: file.path, type: this.type, onCorrupt });
    file.problem = undefined;
    const { reset, records } = file.follower.next();
    const problem = file.problem ?? (reset || isFirst ? undefined : before);
    if (reset) this.empty(file);
    file.problem = problem;
    for (const record of records) {
      const key = recordKey(record);
      const occurrence = file.counts.get(key) ?? 0;
      file.counts.set(key, occurrence + 1);
      file.unsigned.push({ key, occurrence, entries: this.addValue(file, record, unknown) });
    }
    this.sign(file);
  }

  /** A record is appended before its event, so its author may be learnt only at a later look. */
  private sign(file: IndexedFile): void {
    if (file.unsigned.length > 0) this.commits.readNew();
    file.unsigned = file.unsigned.filter(({ key, occurrence, entries }) => {
      const provenance = this.commits.ofRecord(file.path, key, occurrence);
      if (provenance) for (const entry of entries) this.corpus.attribute(entry, provenance);
      return !provenance;
    });
  }

  private addValue(file: IndexedFile, value: unknown, provenance: Provenance): number[] {
    const whole = valueText(value);
    const isCut = Buffer.byteLength(whole) > MAX_INDEXED_BYTES;
    if (isCut) file.problem = `Only the first 1 MiB of a value in ${file.path} is indexed.`;
    return chunksOf(isCut ? Buffer.from(whole).toString("utf8", 0, MAX_INDEXED_BYTES) : whole).map((text) => {
      const source = { piece: this.type.spec.name, file: file.path, chunk: file.entries.length };
      // The log shows ids to everyone, and a hash of a short secret would give it away.
      const id = `piece:${contentHash(JSON.stringify(source)).slice(0, 32)}`;
      const entry = this.corpus.add({ id, text, ...provenance, tags: [], importance: DEFAULT_IMPORTANCE, source });
      file.entries.push(entry);
      return entry;
    });
  }

  private empty(file: IndexedFile): void {
    for (const entry of file.entries) this.corpus.remove(entry);
    Object.assign(file, { entries: [], unsigned: [], counts: new Map(), problem: undefined });
  }
}
