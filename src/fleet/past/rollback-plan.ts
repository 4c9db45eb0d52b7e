import { Refusal } from "../../base/refusal.js";
import { buildManifest } from "../../codegen/manifest.js";
import { FileHistory } from "../../history/replay/file-history.js";
import type { Moment } from "../../history/replay/index/track.js";
import { instantText, orUnknown, UnknownHistory } from "../../history/replay/unknown-history.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { CorruptStateError } from "../../runtime/typescript/errors.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { RUN_FILE } from "../../runtime/typescript/layout.js";
import { isImplied } from "../../runtime/typescript/manifest.js";
import { type LaterChange, verdictOn } from "../../runtime/typescript/rollback-rule.js";
import { TASKS_PIECE } from "../../runtime/typescript/tasks-settings.js";
import { differs } from "./compare.js";
import { momentOf } from "./moment.js";
import { NOW, type Point, pointText } from "./point.js";
import { boardObstacle, restoredContent } from "./section-rollback.js";
import {
  addressOf,
  loggedFiles,
  type Omission,
  type Past,
  runOf,
  type Selector,
  type Target,
  targetOf,
  targetsIn,
} from "./target.js";
import { displayText, type PastValue, valueAt } from "./value-at.js";

const REASONS = {
  "append-only": "It is append-only, so its records stay.",
  "read-only": "It is read-only, so it is not the fleet's to change.",
  "outside-edit": "It was edited outside the accessors, perhaps before that point, so that edit is kept.",
};

/** One piece, or without a selector every piece. */
export interface RollbackRequest {
  selector?: Selector;
  to: Point;
  run?: string;
}

export interface RollbackStep {
  piece: string;
  name?: string;
  /** The run in which it is committed. */
  run: string;
  file: string;
  label: string;
  /** The revision to restore. */
  rev: number;
  /** The value now and afterwards, as text. Empty for none. */
  before: string;
  after: string;
  /** What the diff does not show, such as a change of status. */
  remarks: string[];
  /** Changes whenever the piece does. */
  stamp: string;
}

/** What a rollback would do, as plain data to show and then to commit. */
export interface RollbackPlan {
  request: RollbackRequest;
  /** `revision 3`, or `just before writer started (…)`. */
  destination: string;
  steps: RollbackStep[];
  /** What has changed since and will stay as it is, with the reason. */
  left: Omission[];
}

export function planRollback(past: Past, request: RollbackRequest): RollbackPlan {
  const { selector, to, run } = request;
  if (!past.spec) throw new Refusal("A rollback needs the fleet's spec, with no errors, to validate what it commits.");
  if (!selector) return planAll(past, request);

  const target = targetOf(past, selector);
  const obstacle = obstacleTo(past, target, runOf(past, target.run ?? run));
  if (obstacle) throw new Refusal(`${target.label} cannot be rolled back. ${obstacle}`);
  if (to.kind === "run" && target.run !== undefined) {
    throw new Refusal(`Each run has its own file of ${target.label}. Roll it back to one of that file's revisions.`);
  }
  const step = stepTo(
    past,
    target,
    restorable(past, target, valueAt(past, target, to, run)),
    runOf(past, target.run ?? run),
  );
  const disorder = boardObstacle(buildManifest(past.spec), past.outline.root, [step]);
  if (disorder)
    throw new Refusal(`${target.label} cannot be rolled back alone. ${disorder} Roll all state back instead.`);
  return { request, destination: `revision ${step.rev}`, steps: [step], left: [] };
}

function planAll(past: Past, request: RollbackRequest): RollbackPlan {
  const { to } = request;
  const moment = momentOf(past, to, request.run);
  const run = moment.run ?? runOf(past, request.run);
  const destination =
    to.kind === "before"
      ? `just before ${startedAgent(past, moment)} started, at ${instantText(moment.time)}`
      : pointText(to);
  const plan: RollbackPlan = { request, destination, steps: [], left: [] };

  let boardFault: string | undefined;
  for (const target of loggedFiles(past).flatMap((file) => targetsIn(past, file, run))) {
    if (target.run !== undefined && target.run !== run) continue;
    const outcome = orUnknown(() => planPiece(past, target, moment, run));
    const { step, reason } = outcome instanceof UnknownHistory ? { step: undefined, reason: outcome.message } : outcome;
    if (step) plan.steps.push(step);
    if (reason === undefined) continue;
    plan.left.push({ ...addressOf(target), reason });
    if (target.piece!.name === TASKS_PIECE) boardFault ??= `${target.label} cannot go back with the others.`;
  }
  boardFault ??= boardObstacle(buildManifest(past.spec!), past.outline.root, plan.steps);
  if (boardFault === undefined) return plan;
  const steps = plan.steps.filter(({ piece }) => piece !== TASKS_PIECE);
  return { ...plan, steps, left: [...plan.left, { piece: TASKS_PIECE, label: "The task board", reason: boardFault }] };
}

/** The runtime's rule decides, as it does for `rollbackBefore`. */
function planPiece(past: Past, target: Target, moment: Moment, run: string): { step?: RollbackStep; reason?: string } {
  const { name, concurrency } = target.piece!;
  const { rev, kept } = verdictOn(name, concurrency, laterChanges(past, target, moment));
  const reason = kept && REASONS[kept];
  if (rev === undefined) return { reason };
  const obstacle = obstacleTo(past, target, run);
  if (obstacle) return { reason: obstacle };
  const old = restorable(past, target, valueAt(past, target, { kind: "revision", rev }));
  return {
    reason,
    step: differs({ target, from: currentValue(past, target), to: old }) ? stepTo(past, target, old, run) : undefined,
  };
}

/** Up to the first that is the piece's own, after which none can change the verdict. */
function laterChanges({ history }: Past, { file, piece, format }: Target, moment: Moment): LaterChange[] {
  if (format === "records") {
    const appends = history.index.track("append", file);
    return appends.positionAt(moment) < appends.length - 1 ? [{ piece: piece!.name, op: "append", rev: 0 }] : [];
  }
  const revisions = new FileHistory(history, file);
  const changes: LaterChange[] = [];
  for (let position = revisions.positionAt(moment); ; position++) {
    revisions.requireNoneLostAfter(position, { time: Infinity });
    if (position === revisions.last) return changes;
    const { piece: written, op, rev, before, after } = revisions.revision(position + 1);
    changes.push({ piece: written, op, rev, before, after });
    if (written === piece!.name && op !== "external" && op !== "reset") return changes;
  }
}

function restorable(past: Past, target: Target, old: PastValue): PastValue {
  const bytes = restoredContent(past, target, old.bytes, currentValue(past, target).bytes);
  return bytes ? { ...old, bytes } : old;
}

function startedAgent({ history }: Past, { place }: Moment): string {
  const starts = history.index.track("lifecycle");
  return history.eventOf(starts.at(starts.positionAt({ place: place! + 1, time: undefined }))!).agent;
}

function obstacleTo(past: Past, target: Target, run: string): string | undefined {
  const { piece, file } = target;
  if (!piece) {
    const pieces = targetsIn(past, file).map(({ label }) => label);
    return pieces.length > 0 ? `Name one of its pieces: ${pieces.join(", ")}.` : "It is no piece of the spec.";
  }
  if (piece.concurrency === "append-only") return REASONS["append-only"];
  const sharers = targetsIn(past, file).map((each) => past.spec && getOwn(past.spec.state, each.piece!.name));
  if (sharers.some((each) => each?.history === "hashes")) return "Its history keeps only hashes.";
  const current = runOf(past);
  return run !== current && isResetEachRun(past, target) ? `It now belongs to run ${current}, not ${run}.` : undefined;
}

/** Nothing is reset in a fleet that has never started a run. */
function isResetEachRun({ spec, history }: Past, { piece, run }: Target): boolean {
  const lifetime = piece && spec && getOwn(spec.state, piece.name)?.lifetime;
  return lifetime === "run" && run === undefined && history.stored.stats(RUN_FILE) !== undefined;
}

function stepTo(past: Past, target: Target, old: PastValue, run: string): RollbackStep {
  const { piece, name, file, label } = target;
  if (old.rev === undefined || (old.rev === 0 && old.bytes && !isImplied(piece!.name)))
    throw new Refusal(`That is no logged revision of ${label}.`);
  const now = currentValue(past, target);
  const [wasPartial, isPartial] = [old.write?.status === "partial", now.write?.status === "partial"];
  const remarks = [
    ...(old.bytes ? [] : [`${label} had no value then, so it is deleted.`]),
    ...(wasPartial ? [`It will be partial${old.write?.note ? ` (${old.write.note})` : ""}, as it was then.`] : []),
    ...(isPartial && !wasPartial && old.bytes ? ["It will no longer be partial."] : []),
    ...old.caveats,
  ];
  const [before, after] = [displayText(target, now.bytes), displayText(target, old.bytes)];
  return {
    piece: piece!.name,
    name,
    run,
    file,
    label,
    rev: old.rev,
    before,
    after,
    remarks,
    stamp: stampOf(past, target, now),
  };
}

function currentValue(past: Past, target: Target): PastValue {
  try {
    return valueAt(past, target, NOW);
  } catch (error) {
    if (!(error instanceof CorruptStateError)) throw error;
    throw new Refusal(`${error.message} Other pieces share the file, so mend it by hand first.`);
  }
}

/** The piece's last commit and its content. An outside edit counts by its content, whether or not it is logged yet. */
function stampOf({ history }: Past, { file, piece }: Target, now: PastValue): string {
  const revisions = new FileHistory(history, file);
  let position = revisions.lastWriteOf(piece!.name, revisions.last);
  while (position >= 0 && revisions.revision(position).op === "external")
    position = revisions.lastWriteOf(piece!.name, position - 1);
  return `${revisions.revAt(position)}:${contentHash(now.bytes)}`;
}
