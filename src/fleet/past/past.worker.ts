import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { channelTo } from "../../base/worker-thread.js";
import type { Subject } from "../diagnosis/subject.js";
import type { Address } from "../rows/row.js";
import { commitRollback } from "./commit-rollback.js";
import { compareAll } from "./compare.js";
import { FieldBlamer, type FieldQuestion } from "./field-blame.js";
import { forkFleet, type ForkRequest, IncompleteFork } from "./fork.js";
import { withPast } from "./open-past.js";
import { pastRowsUnder, type PastView } from "./past-rows.js";
import { snapshotAt } from "./past-snapshot.js";
import { runsOf, startsOf } from "./moment.js";
import type { Point } from "./point.js";
import { listRevisions, type RevisionFilter } from "./revision-list.js";
import { planRollback, type RollbackRequest } from "./rollback-plan.js";
import { type Destination, stopAt } from "./stop.js";
import { allFiles, type Past, runOf, type Selector, type Target, targetOf, targetsIn, wholeFile } from "./target.js";
import { displayText, valueAt } from "./value-at.js";
import { verifyFleet } from "./verify-fleet.js";

const LISTED_STARTS = 1000;
const blamer = new FieldBlamer();
let view: PastView | undefined;

/** Makes a question of the history into a call that takes the fleet. */
function asking<Arguments extends unknown[], Answer>(
  answer: (past: Past, ...args: Arguments) => Answer | Promise<Answer>,
) {
  return (subject: Subject, ...args: Arguments): Promise<Answer> => withPast(subject, (past) => answer(past, ...args));
}

const calls = {
  travel: asking((past, destination: Destination) => {
    const { stop, moment } = stopAt(past, destination);
    const now = moment.time ?? 0;
    view = { ...snapshotAt(past, moment, now), outline: past.outline, now, markMs: 1, when: stop.when };
    return stop;
  }),
  /** Of the last journey's stop. */
  rows: (parents: (Address | undefined)[]) => parents.map((parent) => (view ? pastRowsUnder(view, parent) : [])),

  target: asking(targetOf),
  /** Every piece and member of the current run, or with no spec every file. */
  targets: asking((past): Target[] => {
    const run = runOf(past);
    const all = allFiles(past).flatMap((file) =>
      past.outline.spec ? targetsIn(past, file, run) : wholeFile(past, file),
    );
    return all.filter((target) => (target.run ?? run) === run);
  }),
  revisions: asking((past, selector: Selector, filter: RevisionFilter) =>
    listRevisions(past, targetOf(past, selector), filter),
  ),
  runs: asking(runsOf),
  starts: asking((past) => {
    const starts = [];
    for (const { event } of startsOf(past)) if (starts.push(event) === LISTED_STARTS) break;
    return starts;
  }),
  /** `isRaw` gives a whole file byte for byte, and otherwise JSON has one layout. */
  content: asking((past, selector: Selector, point: Point, isRaw: boolean) => {
    const target = targetOf(past, selector);
    const { bytes, caveats } = valueAt(past, target, point);
    const shown = bytes && (isRaw || target.format !== "json") ? bytes : Buffer.from(displayText(target, bytes));
    return { bytes: new Uint8Array(shown), caveats };
  }),
  compare: asking((past, from: Point, to: Point) => {
    const { differences, unknown } = compareAll(past, from, to);
    return { targets: differences.map(({ target }) => target), unknown };
  }),
  blame: asking((past, question: FieldQuestion) => blamer.blame(past, question)),

  planRollback: asking((past, request: RollbackRequest) => planRollback(past, request)),
  commitRollback,
  fork: asking((past, request: ForkRequest) =>
    forkFleet(past, request).catch((error: unknown) => {
      if (error instanceof IncompleteFork) return { incomplete: error.message };
      throw error;
    }),
  ),
  verify: verifyFleet,
};

export type PastCalls = typeof calls;

createBirpc<object, PastCalls>(calls, channelTo(parentPort!));
