import { isObject } from "../../runtime/typescript/json-value.js";
import { isImplied } from "../../runtime/typescript/manifest.js";
import { TASK_ADDED, TASK_MOVED } from "../../runtime/typescript/tasks-settings.js";
import { RecentMap } from "../checks/ledger/recent-map.js";
import type { Read, Revision, Write } from "../checks/ledger/records.js";
import type { Step } from "../checks/step.js";

const REMEMBERED = 25_000;
const MAX_TAKEN = 64;

/** Tasks, handoffs and memories reach an agent with no read of a piece. This finds the writes that they came from. */
export class Deliveries {
  /** A layer logs its own event right after its write. */
  private readonly lastWrites = new RecentMap<string | undefined, Revision>(REMEMBERED);
  private readonly offers = new RecentMap<string, Revision>(REMEMBERED);
  private readonly dependencies = new RecentMap<string, string[]>(REMEMBERED);
  private readonly taken = new RecentMap<string | undefined, Read[]>(REMEMBERED);

  /** What the write's invocation had been given by then, as reads. */
  before({ step }: Write): readonly Read[] {
    return this.taken.get(step.invocation) ?? [];
  }

  write({ step, use }: Write, revision: Revision): void {
    if (isImplied(use.piece ?? "")) this.lastWrites.set(step.invocation, revision);
  }

  step(step: Step): void {
    const { type = "", source } = step;
    const payload = source?.isOwn && /^(task_|handoff|memory_)/.test(type) ? source.payload() : undefined;
    if (!isObject(payload)) return;
    const [id, task] = [String(payload["id"]), String(payload["task"])];
    if (type === "handoff" || type === "memory_remembered") this.offer(id, step);
    else if (type === "handoff_received") this.take([id], step);
    else if (type === "memory_recalled") this.take(textsIn(payload["ids"]), step);
    else if (type === TASK_ADDED) {
      this.offer(`added ${task}`, step);
      this.dependencies.set(task, textsIn(payload["dependsOn"]));
    } else if (type === TASK_MOVED && payload["reason"] === "claimed") {
      // A reviewer takes up what the last move handed in.
      const moved = payload["from"] === payload["to"] ? [task] : (this.dependencies.get(task) ?? []);
      this.take([`added ${task}`, ...moved.map((each) => `moved ${each}`)], step);
    } else if (type === TASK_MOVED) this.offer(`moved ${task}`, step);
  }

  /** Runs may overlap, each with a board of its own, or all may share one. */
  private offer(key: string, step: Step): void {
    const revision = this.lastWrites.get(step.invocation);
    for (const scope of revision ? [step.run, ""] : []) this.offers.set(`${scope}\n${key}`, revision!);
  }

  private take(keys: string[], step: Step): void {
    const reads = keys.flatMap((key): Read[] => {
      const revision = this.offers.get(`${step.run}\n${key}`) ?? this.offers.get(`\n${key}`);
      if (!revision?.write) return [];
      const { use, piece } = revision.write;
      return [{ step, use, piece, by: undefined, revision, ofThePast: false, followedBy: undefined }];
    });
    const earlier = (this.taken.get(step.invocation) ?? []).filter(
      ({ revision }) => !reads.some((read) => read.revision === revision),
    );
    this.taken.set(step.invocation, [...earlier, ...reads].slice(-MAX_TAKEN));
  }
}

function textsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.slice(0, MAX_TAKEN).map(String) : [];
}
