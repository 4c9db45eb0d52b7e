import { type FileHistory, UNWRITTEN } from "./file-history.js";
import type { Moment } from "./index/track.js";
import { contentAt } from "./rebuild.js";
import type { Content } from "./replayer.js";
import { instantText, UnknownHistory } from "./unknown-history.js";

/** A file as it was, with what a reader must know before relying on it. */
export interface PastFile extends Content {
  position: number;
  caveats: string[];
}

export function fileAtPosition(revisions: FileHistory, position: number): PastFile {
  const content = contentAt(revisions, position);
  const inexact =
    `Revision ${revisions.revAt(position)} of ${revisions.file} is rebuilt from patches, and its hash cannot confirm it: ` +
    "the file was laid out in a way that the accessors do not use, or the log was edited.";
  return { ...content, position, caveats: content.isExact ? [] : [inexact] };
}

/** Throws `UnknownHistory` for a moment at which the file may have been anything. */
export function fileAtMoment(revisions: FileHistory, moment: Moment): PastFile {
  const position = revisions.positionAt(moment);
  if (revisions.last === UNWRITTEN) return unloggedFile(revisions, moment);
  const next = position < revisions.last ? revisions.revision(position + 1) : undefined;
  if (next?.op !== "external") return fileAtPosition(revisions, position);

  // An outside edit is logged when an agent next meets it, which may be long after it was made.
  if (next.after !== null && isUnchangedSince(revisions, moment)) {
    const bytes = revisions.history.stored.matching(revisions.file, next.after);
    if (bytes) return { bytes, isExact: true, position: position + 1, caveats: [] };
  }
  const noticed = `The accessors first saw it at ${instantText(next.time)}, as revision ${next.rev}.`;
  if (position === UNWRITTEN) {
    throw new UnknownHistory(`${revisions.file} was made outside the accessors, at an unknown time. ${noticed}`);
  }
  const past = fileAtPosition(revisions, position);
  const doubt = `This is the last commit of ${revisions.file}, but an outside edit may have replaced it by then.`;
  return { ...past, caveats: [...past.caveats, `${doubt} ${noticed}`] };
}

function unloggedFile(revisions: FileHistory, moment: Moment): PastFile {
  const { file, history } = revisions;
  const absent: PastFile = { bytes: null, isExact: true, position: UNWRITTEN, caveats: [] };
  if (!history.stored.stats(file)) return absent;
  if (isUnchangedSince(revisions, moment)) {
    const caveat = `${file} has no logged revision. Going by its modification time, it has not changed since.`;
    return { ...absent, bytes: history.stored.content(file), caveats: [caveat] };
  }
  throw new UnknownHistory(`${file} has no logged revision, so its past is unknown. The accessors log their writes.`);
}

export function isUnchangedSince({ history, file }: Pick<FileHistory, "history" | "file">, { time }: Moment): boolean {
  const modified = history.stored.stats(file)?.mtimeMs;
  return time !== undefined && modified !== undefined && modified < time;
}
