import { cutText } from "../../../base/cut-text.js";
import { messageOf } from "../../../base/refusal.js";
import { parseTime } from "../../../log/dialect/parse-time.js";
import { ownPieceOf } from "../../../memory/collections.js";
import { memoryFollower, memoryOf } from "../../../memory/sources/remembered.js";
import { FileStore } from "../../../runtime/typescript/file-store.js";
import type { Manifest } from "../../../runtime/typescript/manifest.js";
import { endedBy, type MemoryRecord } from "../../../runtime/typescript/memory-record.js";
import type { Memory } from "../../../runtime/typescript/memory-types.js";
import { PieceType } from "../../../runtime/typescript/piece-type.js";
import type { RecordFollower } from "../../../runtime/typescript/record-follower.js";
import { timeOf } from "../stretch.js";
import type { Choice, Choices, Filter, Kin, MemoryDetail, Standing } from "./memory-view-types.js";

/** As many as a drop-down list can hold and stay quick. */
const MAX_CHOICES = 500;

interface Kept extends Memory {
  /** One with no time is taken for very old, as a recall takes it. */
  ms: number;
  supersedes: string[];
}

/** Every memory that a collection's file holds. Unlike the engine it keeps those that have ended, and builds no index. */
export class KeptMemories {
  /** Goes up with every change. */
  revision = 0;
  private readonly follower: RecordFollower<MemoryRecord>;
  /** In the order of the file. */
  private readonly byId = new Map<string, Kept>();
  /** For an id, the first record that forgets or supersedes it. */
  private readonly endings = new Map<string, MemoryRecord>();
  private skipped: string[] = [];
  private justSkipped: string[] = [];
  private failure?: string;
  private sorted?: { all: Kept[]; live: Kept[] };
  private lastChoices?: { among: Kept[]; choices: Choices };

  constructor(manifest: Manifest, root: string, collection: string) {
    const type = new PieceType(ownPieceOf(manifest, collection), manifest);
    const store = new FileStore(root, manifest.events.file, manifest.locks);
    this.follower = memoryFollower(store, type, (message) => void this.justSkipped.push(message));
  }

  get problems(): string[] {
    return this.failure === undefined ? this.skipped : [this.failure];
  }

  get counts(): { live: number; ended: number } {
    const live = this.newestFirst(false).length;
    return { live, ended: this.byId.size - live };
  }

  /** Gives whether anything has changed. */
  refresh(): boolean {
    const before = this.failure;
    let hasNews = false;
    try {
      hasNews = this.readNew();
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
    if (!hasNews && this.failure === before) return false;
    this.sorted = undefined;
    this.revision++;
    return true;
  }

  get(id: string): Memory | undefined {
    return this.byId.get(id);
  }

  standingOf(id: string): Standing {
    const ending = this.endings.get(id);
    return !ending ? "live" : ending.forgets === id ? "forgotten" : "superseded";
  }

  /** What it replaced, and how it ended. */
  lineageOf(id: string): Pick<MemoryDetail, "supersedes" | "ending"> {
    const supersedes = (this.byId.get(id)?.supersedes ?? []).map((other) => this.kinOf(other));
    const record = this.endings.get(id);
    if (!record) return { supersedes };
    const successor = record.forgets === id || record.id === undefined ? undefined : this.kinOf(record.id);
    return { supersedes, ending: { agent: record.agent ?? null, time: parseTime(record.time)?.ms ?? null, successor } };
  }

  /** Newest first. */
  matching({ agent, run, tag, after = -Infinity, before = Infinity }: Filter, withEnded: boolean): Memory[] {
    return this.newestFirst(withEnded).filter(
      (memory) =>
        memory.ms >= after &&
        memory.ms < before &&
        (agent === undefined || memory.agent === agent) &&
        (run === undefined || memory.run === run) &&
        (tag === undefined || memory.tags.includes(tag)),
    );
  }

  /** Runs come newest first, and agents and tags commonest first. */
  choices(withEnded: boolean): Choices {
    const among = this.newestFirst(withEnded);
    if (this.lastChoices?.among === among) return this.lastChoices.choices;
    const [agents, runs, tags] = [new Tally(), new Tally(), new Tally()];
    for (const memory of among) {
      agents.add(memory.agent);
      runs.add(memory.run);
      for (const tag of memory.tags) tags.add(tag);
    }
    const commonest = (a: Choice, b: Choice): number => b.count - a.count;
    const choices = { agent: agents.first(commonest), run: runs.first(() => 0), tag: tags.first(commonest) };
    this.lastChoices = { among, choices };
    return choices;
  }

  private readNew(): boolean {
    this.justSkipped = [];
    const { reset, records } = this.follower.next();
    if (reset) {
      this.byId.clear();
      this.endings.clear();
      this.skipped = [];
    }
    for (const problem of this.justSkipped) this.skipped.push(problem);
    for (const record of records) {
      for (const id of endedBy(record)) if (!this.endings.has(id)) this.endings.set(id, record);
      if (record.id === undefined) continue;
      const memory = memoryOf(record, record.id);
      this.byId.delete(record.id);
      this.byId.set(
        record.id,
        Object.assign(memory, { ms: timeOf(memory.time) ?? 0, supersedes: record.supersedes ?? [] }),
      );
    }
    return reset || records.length > 0 || this.justSkipped.length > 0;
  }

  private newestFirst(withEnded: boolean): Kept[] {
    if (!this.sorted) {
      // A file is nearly in order of time, which the sort goes through in one pass.
      const all = [...this.byId.values()].sort((a, b) => a.ms - b.ms).reverse();
      this.sorted = { all, live: all.filter(({ id }) => !this.endings.has(id)) };
    }
    return withEnded ? this.sorted.all : this.sorted.live;
  }

  private kinOf(id: string): Kin {
    const memory = this.byId.get(id);
    return { id, text: memory ? cutText(memory.text, 100) : null };
  }
}

class Tally {
  private readonly counts = new Map<string, number>();

  add(value: string | null): void {
    if (value) this.counts.set(value, (this.counts.get(value) ?? 0) + 1);
  }

  first(order: (a: Choice, b: Choice) => number): Choice[] {
    return Array.from(this.counts, ([value, count]) => ({ value, count }))
      .sort(order)
      .slice(0, MAX_CHOICES);
  }
}
