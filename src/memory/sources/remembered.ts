import { reportingLines } from "../../fleet/coordination/line-problems.js";
import { parseTime } from "../../log/dialect/parse-time.js";
import { DEFAULT_IMPORTANCE, type Memory, MEMORY_FORMAT } from "../../runtime/typescript/memory-types.js";
import { endedBy, type MemoryRecord } from "../../runtime/typescript/memory-record.js";
import type { PieceType } from "../../runtime/typescript/piece-type.js";
import { RecordFollower } from "../../runtime/typescript/record-follower.js";
import type { Store } from "../../runtime/typescript/store.js";
import type { Corpus } from "../search/corpus.js";
import type { Source, SourceProblem } from "./source.js";

/** The memories in a collection's own file. */
export class Remembered implements Source {
  private readonly follower: RecordFollower<MemoryRecord>;
  private readonly entries = new Map<string, number>();
  /** A merge of two copies of the file may put a memory after the record that ends it. */
  private readonly ended = new Set<string>();
  private skipped: SourceProblem[] = [];
  private justSkipped: SourceProblem[] = [];

  constructor(
    private readonly corpus: Corpus,
    store: Store,
    type: PieceType,
  ) {
    this.follower = memoryFollower(store, type, (message) => void this.justSkipped.push({ message }));
  }

  refresh(): void {
    this.justSkipped = [];
    const { reset, records } = this.follower.next();
    if (reset) {
      for (const id of this.entries.keys()) this.drop(id);
      this.ended.clear();
      this.skipped = [];
    }
    for (const problem of this.justSkipped) this.skipped.push(problem);
    for (const id of records.flatMap(endedBy)) {
      this.ended.add(id);
      this.drop(id);
    }
    for (const record of records) {
      if (record.id === undefined || this.ended.has(record.id)) continue;
      this.drop(record.id);
      this.entries.set(record.id, this.corpus.add(memoryOf(record, record.id)));
    }
  }

  problems(): SourceProblem[] {
    return this.skipped;
  }

  private drop(id: string): void {
    const entry = this.entries.get(id);
    if (entry !== undefined) this.corpus.remove(entry);
    this.entries.delete(id);
  }
}

export function memoryFollower(
  store: Store,
  type: PieceType,
  onSkipped: (message: string) => void,
): RecordFollower<MemoryRecord> {
  return new RecordFollower(store, { ...reportingLines(type.spec.file, onSkipped), type, format: MEMORY_FORMAT });
}

export function memoryOf({ text = "", agent, run, time, tags, importance }: MemoryRecord, id: string): Memory {
  const ms = parseTime(time)?.ms;
  return {
    id,
    text,
    agent: agent ?? null,
    run: run ?? null,
    time: ms === undefined ? null : new Date(ms).toISOString(),
    tags: tags ?? [],
    importance: importance ?? DEFAULT_IMPORTANCE,
  };
}
