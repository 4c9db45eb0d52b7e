import { SeenEvents } from "./seen-events.js";
import type { Step, Use } from "../step.js";
import type { Declarations } from "./declarations.js";
import { Invocations, isAgent } from "./invocations.js";
import {
  changesValue,
  type Invocation,
  type Observer,
  type Piece,
  type Read,
  type Revision,
  type Write,
} from "./records.js";
import { LoggedAppends } from "./logged-appends.js";
import { PieceMap } from "./piece-map.js";
import { revisionRead, revisionWritten, takeLaterReads } from "./revisions.js";
import { StateFiles } from "./state-files.js";

/** For one invocation, and the roles noted for one revision. */
const MAX_UNANSWERED = 1000;
const MAX_READERS = 64;
const PLAIN_BYTES = 2048;

type Hooks = { [Name in keyof Observer]-?: NonNullable<Observer[Name]>[] };

/** Takes a log's steps in order, and works out who is at work and which write each read saw. Its memory is bounded. */
export class Ledger {
  readonly files: StateFiles;
  readonly invocations = new Invocations((invocation) => {
    for (const ended of this.hooks.ended) ended(invocation);
  });
  /** How many rows it has been given, and how many of them were no events. */
  steps = 0;
  unreadable = 0;
  private readonly seen = new SeenEvents();
  private readonly hooks: Hooks = { step: [], read: [], readResolved: [], write: [], ended: [] };

  constructor(
    readonly declarations: Declarations,
    root: string,
  ) {
    this.files = new StateFiles(declarations, root);
  }

  observe({ step, read, readResolved, write, ended }: Observer): void {
    if (step) this.hooks.step.push(step);
    if (read) this.hooks.read.push(read);
    if (readResolved) this.hooks.readResolved.push(readResolved);
    if (write) this.hooks.write.push(write);
    if (ended) this.hooks.ended.push(ended);
  }

  take(step: Step): void {
    step.order = ++this.steps;
    // Most events are neither a read, a write, a start nor an end, and a repeat of one changes nothing.
    const isPlain = !step.use && !step.action && step.bytes < PLAIN_BYTES;
    if (!isPlain && this.seen.isRepeat(step)) return;
    const by = this.invocations.enter(step);
    for (const hook of this.hooks.step) hook(step);
    const { use, action } = step;
    if (use?.several) this.takeEach(step, use.several, by);
    else if (use?.kind === "read") this.read(step, use, by);
    else if (use) this.write(step, use, by);
    else if (!step.source) this.unreadable++;
    if (by && (action === "end" || action === "fail")) this.invocations.leave(by, step);
    step.source = undefined;
  }

  /** Each file gets a step of its own, so that evidence names the file that it is about. */
  private takeEach(step: Step, uses: Use[], by: Invocation | undefined): void {
    for (const use of uses) {
      const part = { ...step, use };
      if (use.kind === "read") this.read(part, use, by);
      else this.write(part, use, by);
      part.source = undefined;
    }
  }

  private read(step: Step, use: Use, by: Invocation | undefined): void {
    const piece = this.files.pieceOf(step, use);
    const latest = piece.recent.at(-1)!;
    // The `rev` of an append-only piece counts its records.
    const revision = latest.write?.use.kind === "append" ? latest : revisionRead(piece, step, use, by);
    const successor = revision === piece.recent.at(-1) ? undefined : (revision.replacedBy ?? piece.recent[0]!.write);
    const ofThePast = use.exact && successor !== undefined && successor.step.order < (by?.first ?? step).order;
    const read: Read = { step, use, piece, by, revision, ofThePast, followedBy: undefined };
    for (const hook of this.hooks.read) hook(read);

    const { readers } = revision;
    if (readers.length === 0) revision.readers = [read];
    else if (readers.length < MAX_READERS && !readers.some((other) => other.step.agent === step.agent))
      readers.push(read);
    piece.file.readIn = step.run;
    if (!by) return;
    by.reads = by.reads?.set(piece, read) ?? new PieceMap(piece, read);
    if (!by.announced && (by.unanswered ??= []).push(read) > MAX_UNANSWERED)
      by.unanswered.splice(0, MAX_UNANSWERED / 2);
  }

  private write(step: Step, use: Use, by: Invocation | undefined): void {
    const piece = this.files.pieceOf(step, use);
    if (use.inferred) {
      const latest = piece.recent.at(-1)!;
      if (use.kind === "failed-write") return void (latest.failedWrite = step);
      if (!isNews(use, latest.write, by)) return;
    }
    if (use.offset !== undefined) (piece.file.appends ??= new LoggedAppends()).add(use.offset, use.bytes!, step);
    const write: Write = { step, use, piece, by, informed: false };
    const placed = revisionWritten(piece, write);
    if (!placed) return;
    const { revision, previous } = placed;
    if (use.status === "partial") takeLaterReads(write, revision, previous);
    write.informed = by?.reads?.get(piece)?.revision === previous;
    noteWrite(piece, write, previous);
    if (piece.name === undefined) this.writeParts(write);

    for (const hook of this.hooks.write) hook(write, revision, previous);
    for (const read of revision.readers) for (const hook of this.hooks.readResolved) hook(read);
    // The accessors record as an outside edit what an agent without them has already logged as its own.
    if (use.op === "external" && use.exact && previous.write?.use.exact === false) revision.write = previous.write;
    const { last } = piece.file;
    if (!(use.exact && last?.use.exact && last.use.rev! > use.rev!)) piece.file.last = write;
    if (!by) return;
    by.writes = by.writes?.set(piece, revision) ?? new PieceMap(piece, revision);
    if (by.unanswered) for (const read of by.unanswered) read.followedBy = step;
    by.unanswered = undefined;
  }

  /** A write of a whole file is a revision of each piece in it. */
  private writeParts(write: Write): void {
    for (const part of write.piece.file.pieces) {
      const previous = part === write.piece ? undefined : revisionWritten(part, write)?.previous;
      if (previous && !write.use.exact) noteWrite(part, write, previous);
    }
  }
}

function noteWrite(piece: Piece, write: Write, previous: Revision): void {
  const { agent } = write.step;
  if (isAgent(agent) && (piece.firstWriter ??= agent) !== agent) piece.shared = true;
  if (write.use.kind === "append") piece.shared = true;
  if (!changesValue(write.use, previous.write?.use)) return;
  // The revisions before it that only changed the status held the same value.
  const { recent } = piece;
  let at = recent.length - 1;
  while (at >= 0 && recent[at] !== previous) at--;
  for (; at >= 0 && !recent[at]!.replacedBy; at--) recent[at]!.replacedBy = write;
}

/** An ending often names the result that its agent has already logged as written. */
function isNews(use: Use, latest: Write | undefined, by: Invocation | undefined): boolean {
  if (!latest || (use.status !== undefined && use.status !== latest.use.status)) return true;
  return !by?.writes?.get(latest.piece) && !by?.reads?.get(latest.piece);
}
