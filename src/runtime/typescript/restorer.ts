import type { Written } from "./api.js";
import { VersionConflictError } from "./errors.js";
import type { Author } from "./event.js";
import { getOwn } from "./json-value.js";
import { encodeValue, openSlot } from "./piece-format.js";
import type { PieceFile } from "./run-view.js";
import type { Announcement, Store } from "./store.js";

export const ROLLBACK_NOTE = "Rolled back.";

/** How a section's piece is rolled back. It is not put back byte for byte: the section must make sense afterwards. */
export interface Restorer {
  piece: string;
  /** What the file is to hold. Undefined stands for no file. */
  restored(then: unknown, now: unknown): unknown;
  /** The event that any such move has. */
  announcement(now: unknown, next: unknown): Announcement;
  /** Why the section would make no sense with these values, which are by the names of their files. */
  obstacle?(run: string, values: ReadonlyMap<string | undefined, unknown>): string | undefined;
  /** Called inside the file's lock. */
  beforeCommit?(store: Store, target: PieceFile): void;
}

export interface Restoration {
  rev: number;
  /** The piece's version now. It is refused at any other. */
  version: number;
  value: { now: unknown; then: unknown };
}

export async function commitRestored(
  store: Store,
  author: Author,
  restorer: Restorer,
  target: PieceFile,
  { rev: restored, version, value: { now, then } }: Restoration,
): Promise<Written> {
  const { type, file } = target;
  const piece = type.spec.name;
  const { rev } = await store.commit(file, author, ({ content, head }) => {
    const current = getOwn(head.pieces, piece)?.version ?? 0;
    if (current !== version) throw new VersionConflictError(`${piece} (${file.path})`, version, current);
    restorer.beforeCommit?.(store, target);
    return {
      piece,
      op: "rollback",
      restored,
      status: "complete",
      content: openSlot(type.spec, file.path, null, true).replacedBy(encodeValue(type.spec, then, type.validate)),
      announces: restorer.announcement(now, then),
      patch: () => (now === undefined ? undefined : openSlot(type.spec, file.path, content, false).patchTo?.(then)),
    };
  });
  return { version: rev };
}
