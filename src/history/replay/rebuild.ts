import { type FileHistory, UNWRITTEN } from "./file-history.js";
import type { Revision } from "./logged-event.js";
import { type Content, Replayer } from "./replayer.js";
import { blobPath, type StoredFiles } from "./stored-files.js";
import { UnknownHistory } from "./unknown-history.js";

/** Why a revision cannot be rebuilt, though it is logged. */
export type Damage = "hashes-only" | "blob-lost" | "blob-altered" | "parent-lost" | "patch-misfit" | "patch-altered";

/** A file at a position: the nearest whole content before it, and the patches since. Throws `UnknownHistory`. */
export function contentAt(revisions: FileHistory, position: number): Content {
  if (position === UNWRITTEN) return { bytes: null, isExact: true };
  const wanted = revisions.revision(position);
  const { stored } = revisions.history;
  const rebuilt = rebuild(revisions, position, wanted);
  if ("bytes" in rebuilt && rebuilt.isExact) return rebuilt;
  // A hash identifies a content wherever it is found.
  const copy = stored.blob(wanted.after!) ?? stored.matching(wanted.file, wanted.after!);
  if (copy) return { bytes: copy, isExact: true };
  if ("bytes" in rebuilt) return rebuilt;
  const { damage, revision } = rebuilt;
  const since = revision === wanted ? "" : ` History is unknown from revision ${revision.rev} to the next whole copy.`;
  throw new UnknownHistory(
    `Revision ${wanted.rev} of ${wanted.file} is unknown: ${damageText(damage, revision)}.${since}`,
  );
}

function rebuild(
  revisions: FileHistory,
  position: number,
  wanted: Revision,
): Content | { damage: Damage; revision: Revision } {
  const chain: Revision[] = [];
  let base = wanted;
  for (let at: number | undefined = position; base.patch; base = revisions.revision(at)) {
    at = revisions.parentOf(at, base);
    if (at === undefined) break;
    chain.push(base);
  }
  const replayer = startFrom(revisions.history.stored, base);
  if (typeof replayer === "string") return { damage: replayer, revision: base };
  const misfit = chain.reverse().find((revision) => !replayer.apply(revision));
  if (misfit) return { damage: "patch-misfit", revision: misfit };
  const content = replayer.content();
  return content.isWrong ? { damage: "patch-altered", revision: wanted } : content;
}

/** Begins at a revision without those before it. */
function startFrom(stored: StoredFiles, { after, blob, patch }: Revision): Replayer | Damage {
  if (after === null) return new Replayer(null, null);
  const bytes = stored.blob(after);
  if (bytes) return new Replayer(bytes, after);
  if (blob === undefined) return patch ? "parent-lost" : "hashes-only";
  return stored.stats(blobPath(after)) ? "blob-altered" : "blob-lost";
}

export function damageText(damage: Damage, { rev, after }: Revision): string {
  switch (damage) {
    case "hashes-only":
      return "its history keeps only hashes";
    case "blob-lost":
      return `the blob of revision ${rev} is missing (${blobPath(after!)})`;
    case "blob-altered":
      return `the blob of revision ${rev} has been altered (${blobPath(after!)})`;
    case "parent-lost":
      return `the log lacks the revision that revision ${rev} was made from`;
    case "patch-altered":
      return `the patches up to revision ${rev} do not give the content that it logged, so the log has been edited`;
    case "patch-misfit":
      return `the patch of revision ${rev} does not fit the revision before it`;
  }
}

export interface Replayed {
  position: number;
  revision: Revision;
  /** It was made from the revision given before it. */
  follows: boolean;
  /** Holds its content until the next is asked for. Undefined if that is unknown. */
  replayer?: Replayer;
  /** Set where an unknown stretch begins, and on every blob that is lost. */
  damage?: Damage;
}

/** Where a replay stopped. */
export interface Reached extends Pick<Revision, "rev" | "after"> {
  position: number;
  replayer?: Replayer;
}

/** One file's revisions in order, and where their blobs are. */
export type Revisions = Pick<FileHistory, "last" | "revision" | "stored">;

const BEGINNING: Reached = { position: UNWRITTEN, rev: 0, after: null };

/** Every logged revision up to the position `last`, in order, each built on the one before. */
export function* replay(revisions: Revisions, last = revisions.last, from = BEGINNING): Generator<Replayed> {
  let previous: Pick<Revision, "rev" | "after"> = from;
  let { replayer } = from;
  for (let position = from.position + 1; position <= last; position++) {
    const revision = revisions.revision(position);
    // A compaction's snapshot may repeat a revision that is still in the log.
    if (revision.rev === previous.rev && revision.after === previous.after && replayer) continue;
    const follows = revision.rev === previous.rev + 1 && revision.before === previous.after;
    let damage: Damage | undefined;
    if (revision.patch && follows && replayer) {
      if (!replayer.apply(revision)) [replayer, damage] = [undefined, "patch-misfit"];
    } else {
      const start = startFrom(revisions.stored, revision);
      replayer = typeof start === "string" ? undefined : start;
      if (typeof start === "string" && !(revision.patch && follows)) damage = start;
    }
    yield { position, revision, follows, replayer, damage };
    previous = revision;
  }
}
