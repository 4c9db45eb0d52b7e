// Holds a trial's journal against its files. It reads them itself, so that it shares no mistake with the accessors.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { BULK_LINES, type Piece } from "./messages.js";
import { FILES } from "./programs.js";
import type { Entry, Trial } from "./trial.js";

/** A `state_written` payload, with the value that replay gives: null if the file is absent, and one item for a text. */
interface Revision {
  rev: number;
  op: string;
  before?: string | null;
  after: string | null;
  status: string | null;
  note?: string;
  value: string[] | null;
}

type Report = (problem: string) => void;

const FOREIGN = /^(proper-lockfile|o-excl)-/;

/** Every broken promise. The last call on each piece must have run undisturbed. `excused` are codes of expected errors. */
export function audit(trial: Trial, excused: string[] = []): string[] {
  const problems: string[] = [];
  const events = readEvents(trial, (problem) => problems.push(problem));
  for (const piece of new Set(trial.entries.map((entry) => entry.piece))) {
    const report: Report = (problem) => void problems.push(`${piece}: ${problem}`);
    const entries = trial.entries.filter((entry) => entry.piece === piece);
    const own = (type: string) =>
      events.filter((event) => event.event_type === type && event.payload.file === FILES[piece]);
    for (const { id, answer: { error } = {} } of entries) {
      if (error && !excused.includes(error.code ?? error.name)) report(`${id} failed: ${error.message}`);
    }
    if (piece === "records") auditRecords(trial, entries, own("state_appended"), report);
    else auditValue(trial, piece, entries, replay(trial, piece, own("state_written"), report), report);
  }
  return problems;
}

function readEvents(trial: Trial, report: Report): any[] {
  const archive = trial.path(".fleet/archive");
  const segments = existsSync(archive) ? readdirSync(archive).map((name) => `${archive}/${name}`) : [];
  const texts = [...segments, trial.path("events.jsonl")].filter(existsSync).map((file) => {
    const bytes = readFileSync(file);
    return String(file.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  });
  const events = [...new Set(texts.join("\n").split("\n"))].flatMap(parsed);
  if (new Set(events.map((event) => event.event_id)).size < events.length) report("two lines differ but share an id");
  return events;
}

/** Gives revision N at index N. Each patched value must have the very hash that its writer logged. */
function replay(trial: Trial, piece: Piece, events: any[], report: Report): Revision[] {
  const revisions: Revision[] = [{ rev: 0, op: "", after: null, status: null, value: null }];
  for (const { payload } of events.sort((a, b) => a.payload.rev - b.payload.rev)) {
    const previous = revisions.at(-1)!;
    const { rev, before, after, blob, patch } = payload;
    if (rev === previous.rev) {
      report(`two events have revision ${rev}`);
      continue;
    }
    if (rev !== previous.rev + 1) report(`the log goes from revision ${previous.rev} to ${rev}`);
    if (before !== previous.after) report(`revision ${rev} does not start from the one before`);

    let value: string[] | null = null;
    if (blob) {
      const content = contentOf(trial.path(`.fleet/blobs/${blob}`));
      if (hashOf(content) !== after) report(`the blob of revision ${rev} is missing or damaged`);
      value = valueOf(piece, content);
    } else if (after !== null) {
      value = [...(previous.value ?? [])];
      for (const step of patch) value.splice(Number(step.path.slice(1)), step.op === "add" ? 0 : 1, step.value);
      const saved = after === before ? after : hashOf(`${JSON.stringify(value, null, 2)}\n`);
      if (saved !== after) report(`the patch of revision ${rev} does not give its content`);
    }
    revisions[rev] = { ...payload, value };
    if (!follows(trial, piece, previous, revisions[rev]!)) report(`revision ${rev} is not what its ${payload.op} does`);
  }
  return revisions;
}

function follows(trial: Trial, piece: Piece, previous: Revision, { op, note, value }: Revision): boolean {
  const old = previous.value ?? [];
  if (op === "update") return same(value, [...old, note]);
  if (op === "write") return same(value, [`${note}\n`.repeat(BULK_LINES)]);
  if (op === "mark") return same(value, previous.value);
  if (op === "delete") return value === null;
  if (same(value, previous.value)) return trial.lostHeads.has(piece) || isHandEdit(trial, value);
  const added = value?.slice(old.length) ?? [];
  return isHandEdit(trial, value) || (same(value, [...old, ...added]) && added.every((id) => FOREIGN.test(id)));
}

function auditValue(trial: Trial, piece: Piece, entries: Entry[], revisions: Revision[], report: Report): void {
  const content = contentOf(trial.path(FILES[piece]));
  if (hashOf(content) !== revisions.at(-1)!.after) report("the file is not the last revision in the log");
  if (existsSync(trial.path(`${FILES[piece]}.lock`))) report("its lock was left behind");
  const deletions = revisions.filter(({ op }) => op === "delete").length;
  if (deletions > entries.filter(({ call }) => call === "delete").length) report("a deletion was doubled");

  const inFile = tally(valueOf(piece, content) ?? []);
  const inLog = tally(revisions.map(({ note }) => note));
  const wipedAt = revisions.findLastIndex((each) => each && (each.op === "delete" || isHandEdit(trial, each.value)));
  for (const entry of entries) {
    const { call, id, answer } = entry;
    if (call !== "read" && call !== "delete" && !FOREIGN.test(id)) auditCount(entry, inLog, "the log", report);
    const stays = FOREIGN.test(id) || (call === "update" && (wipedAt < 0 || (answer?.version ?? 0) > wipedAt));
    if (stays) auditCount(entry, inFile, "the file", report);
    if (answer?.version !== undefined) auditAnswer(entry, revisions[answer.version], report);
  }
}

function auditAnswer({ call, id, floor, status, answer }: Entry, revision: Revision | undefined, report: Report): void {
  const { version, digest } = answer!;
  if (!revision) return report(`${id} got version ${version}, which is not in the log`);
  if (version! < floor) report(`${id} got version ${version}, after ${floor} had been acknowledged`);
  if (digest !== undefined && digest !== hashOf(String(revision.value ?? ""), "sha1")) {
    report(`${id} saw another value than replay gives for revision ${version}`);
  }
  const label = call === "read" ? [answer!.status, answer!.note] : call === "delete" ? [null, null] : [status, id];
  if (!same(label, [revision.status, revision.note])) report(`${id} has another label than revision ${version}`);
  if (call === "delete" && revision.value !== null) report(`${id} left a value`);
}

function auditRecords(trial: Trial, entries: Entry[], events: any[], report: Report): void {
  const content = contentOf(trial.path(FILES.records)) ?? Buffer.alloc(0);
  const records = String(content).split("\n").flatMap(parsed);
  const inFile = tally(records.map((record) => record.id));
  const inLog = tally(
    events.map(({ payload: { offset, bytes, hash } }) => {
      const line = content.subarray(offset, offset + bytes);
      if (hashOf(line) !== hash) report(`the record at ${offset} is not the one that was logged`);
      return parsed(String(line))[0]?.id;
    }),
  );
  for (const entry of entries) {
    auditCount(entry, inFile, "the file", report);
    // An append adds its record before it logs it, and nobody can log it for a writer that could not.
    if (!entry.answer?.error) auditCount(entry, inLog, "the log", report);
  }
}

/** Acknowledged means once, refused means never, and the call of a writer that died may have happened or not. */
function auditCount({ id, answer }: Entry, counts: Map<unknown, number>, place: string, report: Report): void {
  const allowed = !answer ? [0, 1] : answer.error && !answer.error.committed ? [0] : [1];
  const count = counts.get(id) ?? 0;
  if (!allowed.includes(count)) report(`${id} is in ${place} ${count} times, not ${allowed.join(" or ")}`);
}

function isHandEdit(trial: Trial, value: string[] | null): boolean {
  return value?.length === 1 && trial.handEdits.includes(value[0]!);
}

function tally(items: unknown[]): Map<unknown, number> {
  const counts = new Map<unknown, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function contentOf(path: string): Buffer | null {
  return existsSync(path) ? readFileSync(path) : null;
}

function valueOf(piece: Piece, content: Buffer | null): string[] | null {
  return content && (piece === "bulk" ? [String(content)] : JSON.parse(String(content)));
}

function hashOf(content: Buffer | string | null, algorithm = "sha256"): string | null {
  return content === null ? null : createHash(algorithm).update(content).digest("hex");
}

function parsed(line: string): any[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
