import { posix } from "node:path";
import { KNOWLEDGE_PIECE } from "../../runtime/typescript/knowledge-settings.js";
import { isImplied } from "../../runtime/typescript/manifest.js";
import { matchTemplate } from "../../runtime/typescript/path-template.js";
import type { Ledger } from "../checks/ledger/ledger.js";
import { RecentMap } from "../checks/ledger/recent-map.js";
import type { Piece, Read, Revision, Write } from "../checks/ledger/records.js";
import type { Present } from "../checks/present.js";
import { stepIdOf } from "../checks/reading/parsed-step.js";
import type { Occurrence, Report, Watcher } from "../checks/rule.js";
import { RULES } from "../checks/rules/rules.js";
import type { Step } from "../checks/step.js";
import { Deliveries } from "./deliveries.js";
import type { Question } from "./why-graph.js";

const REMEMBERED_WRITES = 25_000;
const MAX_INPUTS = 32;

/** What a write was made from. */
export interface Provenance {
  reads: Read[];
  hasMoreReads: boolean;
  /** The last revision by another invocation that it built on. */
  base: Revision | undefined;
}

/** Notes, for the latest writes, what each was made from and what the checks hold against it, and finds the one asked about. */
export class Lineage {
  answer: Revision | undefined;
  /** A reset that has since removed the answer's value. */
  resetBy: Step | undefined;
  /** Provenances were let go after the answer was found, and its own may be among them. */
  lostAnswer = false;
  readonly provenances = new RecentMap<Write, Provenance>(REMEMBERED_WRITES, () => (this.lostAnswer = true));
  readonly faults = new WeakMap<object, { rule: string; occurrence: Occurrence }[]>();
  private readonly deliveries = new Deliveries();
  private readonly watchers: { watcher: Watcher; report: Report }[];

  /** Nothing is noted of the writes after the step whose order is `until`. */
  constructor(ledger: Ledger, question: Question, until = Infinity) {
    ledger.files.keepsAll = true;
    const id = stepIdOf(question.eventId);
    this.watchers = RULES.map(({ name, watch }) => {
      const report: Report = (occurrence) => {
        if (!occurrence.piece && name !== "unfinished-agent") return;
        this.faults.set(occurrence.at, [...(this.faults.get(occurrence.at) ?? []), { rule: name, occurrence }]);
      };
      return { watcher: watch(report, ledger), report };
    });
    for (const { watcher } of this.watchers) ledger.observe(watcher);
    ledger.observe({
      step: (step) => this.deliveries.step(step),
      write: (write, revision, previous) => {
        this.deliveries.write(write, revision);
        if (write.step.order <= until) this.provenances.set(write, this.provenanceOf(write, previous));
        if ((id === undefined || write.step.id === id) && answers(write, question))
          this.consider(write, revision, question);
      },
    });
  }

  /** Adds what holds only now. Call it once. */
  finish(present: Present): void {
    for (const { watcher, report } of this.watchers) watcher.present?.(present, report);
  }

  private consider({ step, use, piece }: Write, revision: Revision, { rev }: Question): void {
    const known = this.answer?.write;
    if (use.exact && known?.piece.file === piece.file && known.use.exact && known.use.rev! > use.rev!) return;
    if (use.op === "reset" && known && rev === undefined) return void (this.resetBy = step);
    [this.answer, this.resetBy, this.lostAnswer] = [revision, undefined, false];
  }

  private provenanceOf(write: Write, previous: Revision): Provenance {
    const { use, by } = write;
    if (use.exact && use.op === "rollback") return { reads: [], hasMoreReads: false, base: restoredBy(write) };
    // What an invocation wrote itself was made from its earlier reads, which are here already.
    const reads = [...(by?.reads?.values() ?? []), ...this.deliveries.before(write)].filter(
      ({ revision }) => revision.write?.by !== by,
    );
    const earlier = previous.write;
    // A task, a handoff or a memory owes nothing to the one before it in its file.
    const standsAlone = use.kind === "append" && isImplied(use.piece ?? "") && use.piece !== KNOWLEDGE_PIECE;
    const buildsOn = (use.kind !== "write" && !standsAlone) || (use.exact && use.op === "update");
    const isOwn = by !== undefined && earlier?.by === by;
    const base =
      !earlier || earlier.use.op === "reset" ? undefined : isOwn ? this.provenances.get(earlier)?.base : previous;
    const wasRead = reads.some(({ revision }) => revision === base);
    return {
      reads: reads.slice(-MAX_INPUTS),
      hasMoreReads: reads.length > MAX_INPUTS,
      base: buildsOn && !wasRead ? base : undefined,
    };
  }
}

/** The revision that a rollback took its value from, while that is remembered. */
function restoredBy({ step, piece }: Write): Revision | undefined {
  const { restored } = step.source!.payload() as { restored?: unknown };
  return typeof restored === "number" ? piece.recent.findLast(({ rev = NaN }) => rev <= restored) : undefined;
}

function answers({ step, use, piece }: Write, { target, key, name, run, rev, time }: Question): boolean {
  if (time !== undefined && !((step.time ?? NaN) <= time)) return false;
  if ((run !== undefined && step.run !== run) || (rev !== undefined && use.rev !== rev)) return false;
  const { path, declared, pieces } = piece.file;
  // A write of the whole file is one of each piece in it.
  const within = piece.name === undefined ? [...declared, ...pieces] : [piece];
  if (within.some((each) => each.name === target)) return name === undefined || isMember(piece, name);
  if (path !== target) return false;
  const written = piece.declared ? piece.declared.key : (use.key ?? (pieces.length > 1 ? piece.name : undefined));
  return key === undefined || written === undefined || written === key;
}

function isMember({ file: { path }, declared }: Piece, name: string): boolean {
  if (declared) return matchTemplate(declared.file, path, { name }) !== undefined;
  return posix.basename(path) === name || posix.parse(path).name === name;
}
