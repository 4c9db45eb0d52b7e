import { decodeText } from "../../base/decode-text.js";
import { messageOf } from "../../base/refusal.js";
import { fileAtMoment, fileAtPosition } from "../../history/replay/file-at.js";
import { FileHistory, UNWRITTEN } from "../../history/replay/file-history.js";
import type { Revision } from "../../history/replay/logged-event.js";
import { RecordHistory } from "../../history/replay/record-history.js";
import { orNothing } from "../../base/or-nothing.js";
import { valueAt as fieldOf } from "../../log/records/parse-json.js";
import { isImplied } from "../../runtime/typescript/manifest.js";
import { PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { changesBetween } from "../state/json-changes.js";
import { jsonContentOf } from "../state/json-content.js";
import { promisedPieces } from "../state/promised.js";
import { impliedPieceOf, Scope } from "../state/scope.js";
import type { FileState, FleetSnapshot, Invocation, Write } from "../state/snapshot.js";
import type { RunMoment } from "./moment.js";
import { allFiles, type Past, targetsIn, wholeFile } from "./target.js";
import { valueOfRecords } from "./value-at.js";

/** Agents that started more than this many starts and ends earlier are not shown. */
const RECENT_LIFECYCLE = 500;

export interface PastSnapshot {
  snapshot: FleetSnapshot;
  /** By file: what must be known before relying on it. */
  caveats: Map<string, string[]>;
}

/** All state at a moment, in the shape that the tree draws. What the moment's own event changed is marked at `now`. */
export function snapshotAt(past: Past, moment: RunMoment, now: number): PastSnapshot {
  const { run } = moment;
  const invocations = invocationsAt(past, moment);
  const snapshot: FleetSnapshot = { run, files: [], promised: [], locks: [], invocations, gaps: [] };
  const caveats = new Map<string, string[]>();
  const unknownPieces = new Set<string | undefined>();

  for (const path of allFiles(past, new Scope(past.outline))) {
    // Of the sections, whose files may be thousands, the tree shows only the phase as it was.
    if ((impliedPieceOf(past.outline, path)?.name ?? PHASE_PIECE) !== PHASE_PIECE) continue;
    try {
      const found = fileStateAt(past, path, moment, now);
      if (found) snapshot.files.push(found.file);
      if (found?.caveats.length) caveats.set(path, found.caveats);
    } catch (error) {
      snapshot.gaps.push({ path, summary: "unknown at this point", message: messageOf(error) });
      for (const target of targetsIn(past, path, run))
        if ((target.run ?? run) === run) unknownPieces.add(target.piece?.name);
    }
  }
  const known = past.outline.pieces.filter(({ name }) => !unknownPieces.has(name) && !isImplied(name));
  return { snapshot: { ...snapshot, promised: promisedPieces(known, snapshot.files, run) }, caveats };
}

function fileStateAt(
  past: Past,
  path: string,
  moment: RunMoment,
  now: number,
): { file: FileState; caveats: string[] } | undefined {
  const target = wholeFile(past, path, moment.run);
  const held = targetsIn(past, path, moment.run).map(({ piece, run }) => ({
    piece: piece!.name,
    key: piece!.key,
    run,
  }));
  if (target.format === "records") {
    const { bytes, caveats } = valueOfRecords(new RecordHistory(past.history, path).at(moment));
    const appends = past.history.index.track("append", path);
    const last = appends.at(appends.positionAt(moment));
    const change = last && last.place === moment.place ? { at: now } : undefined;
    return bytes
      ? {
          caveats,
          file: { path, size: bytes.length, modified: last?.time ?? NaN, change, pieces: held, isJson: false },
        }
      : undefined;
  }

  const revisions = new FileHistory(past.history, path);
  const { bytes, position, caveats } = fileAtMoment(revisions, moment);
  if (!bytes) return undefined;
  const revisionAt = (at: number): Revision | undefined => (at === UNWRITTEN ? undefined : revisions.revision(at));
  const last = revisionAt(position);
  const pieces = held.map((each) => ({
    ...each,
    write: writeOf(revisionAt(revisions.lastWriteOf(each.piece, position))),
  }));
  const partial = pieces.find(({ write }) => write?.partial)?.write;
  const write = last && { ...writeOf(last)!, ...(partial && { partial: true, note: partial.note }) };
  const file: FileState = {
    path,
    size: bytes.length,
    modified: last?.time ?? NaN,
    pieces,
    write,
    isJson: target.format === "json",
  };
  if (file.isJson) file.content = jsonContentOf(decodeText(bytes), undefined, now);

  if (last && revisions.track.at(position)?.place === moment.place) {
    file.change = { at: now, added: last.before === null };
    const parent = revisions.parentOf(position, last);
    const before = parent === undefined ? undefined : orNothing(() => fileAtPosition(revisions, parent).bytes);
    const earlier = before && file.isJson ? jsonContentOf(decodeText(before), undefined, now).text : undefined;
    if (earlier && file.content?.text)
      file.content.changes = changesBetween(earlier, file.content.text, now, new Map());
  }
  return { file, caveats };
}

function writeOf(revision: Revision | undefined): Write | undefined {
  if (!revision) return undefined;
  const { agent, run, rev, status, note } = revision;
  return { agent, run, revision: rev, partial: status === "partial", note };
}

/** Those of the moment's run that had started and not ended, or had failed. */
function invocationsAt({ history }: Past, moment: RunMoment): Invocation[] {
  const track = history.index.track("lifecycle");
  const last = track.positionAt(moment);
  const ownRun = history.index.numberOf(moment.run ?? null);
  const invocations = new Map<string, Invocation>();
  for (let position = Math.max(0, last - RECENT_LIFECYCLE); position <= last; position++) {
    const entry = track.at(position)!;
    if (entry.run !== ownRun) continue;
    const { kind, agent, run, time, text, invocation: id = agent } = history.eventOf(entry);
    const error = kind === "failed" ? fieldOf(JSON.parse(text), "payload.error") : undefined;
    const status = kind === "failed" ? "failed" : "running";
    if (kind === "completed") invocations.delete(id);
    else invocations.set(id, { id, agent, run, time, status, error: typeof error === "string" ? error : undefined });
  }
  return [...invocations.values()];
}
