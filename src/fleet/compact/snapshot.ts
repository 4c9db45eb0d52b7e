import type { FleetEvent } from "../../runtime/typescript/event.js";
import { jsonText } from "../../runtime/typescript/json-value.js";
import { type Append, historyEventOf, type Revision } from "../../history/replay/logged-event.js";
import { Replayer } from "../../history/replay/replayer.js";

/** A revision with those that its patch needs, back to a whole content. */
interface Link {
  revision: Revision;
  order: number;
  parent: Link | undefined;
}

interface FileEnd {
  last: Link;
  /** The last revision of each piece. An outside edit counts for all of them, and stands under null. */
  byPiece: Map<string | null, Link>;
}

export interface SnapshotSources {
  /** False for a file whose history the spec limits to hashes. */
  keepsValues(file: string): boolean;
  /** A content that is already known by its hash. */
  content(file: string, hash: string): Buffer | undefined;
  putBlob(hash: string, content: Buffer): Promise<void>;
}

/** What the events that are kept need of those that expire: where each file and piece stood at the end of them. */
export class Snapshot {
  private readonly ends = new Map<string, FileEnd>();
  private readonly appends = new Map<string, { append: Append; order: number }>();
  private taken = 0;

  get files(): string[] {
    return [...new Set([...this.ends.keys(), ...this.appends.keys()])];
  }

  /** The blobs that `lines` may write. */
  get hashes(): string[] {
    return [...this.ends.values()].flatMap(currentLinks).flatMap(({ revision }) => revision.after ?? []);
  }

  /** Takes the log's lines in order. One may repeat an earlier one. */
  take(line: string): void {
    const event = historyEventOf(line);
    const order = this.taken++;
    if (event?.kind === "revision") this.takeRevision(event, order);
    if (event?.kind === "append" && event.offset >= (this.appends.get(event.file)?.append.offset ?? 0)) {
      this.appends.set(event.file, { append: event, order });
    }
  }

  forget(file: string): void {
    this.ends.delete(file);
    this.appends.delete(file);
  }

  /** The snapshot's events, in the order in which they were logged. Their blobs are written first. */
  async lines(sources: SnapshotSources): Promise<string[]> {
    const lines = new Map<number, string>();
    for (const { append, order } of this.appends.values()) lines.set(order, marked(append, {}));
    for (const link of [...this.ends.values()].flatMap(currentLinks)) {
      const { revision, order } = link;
      const { file, after, patch, blob } = revision;
      if (after === null || (!patch && !blob) || !sources.keepsValues(file)) {
        lines.set(order, marked(revision, { patch: undefined, blob: undefined }));
        continue;
      }
      const content = sources.content(file, after) ?? rebuilt(link, sources);
      if (content) {
        await sources.putBlob(after, content);
        lines.set(order, marked(revision, { patch: undefined, blob: after }));
        continue;
      }
      // A blob must have the very bytes that were logged. Where patches cannot give those, they stay.
      for (const each of chainOf(link)) if (!lines.has(each.order)) lines.set(each.order, marked(each.revision, {}));
    }
    return [...lines].sort(([a], [b]) => a - b).map(([, line]) => line);
  }

  private takeRevision(revision: Revision, order: number): void {
    const end = this.ends.get(revision.file);
    const previous = end?.last.revision;
    const follows = previous?.rev === revision.rev - 1 && previous.after === revision.before;
    const link = { revision, order, parent: revision.patch && follows ? end?.last : undefined };
    const byPiece = end?.byPiece ?? new Map<string | null, Link>();
    const piece = revision.op === "external" ? null : revision.piece;
    byPiece.set(piece, later(byPiece.get(piece), link));
    this.ends.set(revision.file, { last: later(end?.last, link), byPiece });
  }
}

/** Of two lines for one revision, the one with a blob is a snapshot, and stands on its own. */
function later(known: Link | undefined, link: Link): Link {
  if (!known || link.revision.rev > known.revision.rev) return link;
  return link.revision.rev === known.revision.rev && link.revision.blob && !known.revision.blob ? link : known;
}

function currentLinks({ byPiece }: FileEnd): Link[] {
  const editedAt = byPiece.get(null)?.revision;
  const isOverwritten = ({ revision }: Link): boolean => revision.rev < (editedAt?.rev ?? 0);
  return [...byPiece.values()].filter((link) => !isOverwritten(link));
}

function chainOf(last: Link): Link[] {
  const chain: Link[] = [];
  for (let link: Link | undefined = last; link; link = link.parent) chain.push(link);
  return chain.reverse();
}

function rebuilt(link: Link, sources: SnapshotSources): Buffer | undefined {
  const [base, ...patched] = chainOf(link).map(({ revision }) => revision);
  const start = base?.after ? sources.content(base.file, base.after) : undefined;
  if (!base || !start) return undefined;
  const replayer = new Replayer(start, base.after);
  if (!patched.every((revision) => replayer.apply(revision))) return undefined;
  const { bytes, isExact } = replayer.content();
  return isExact && bytes ? bytes : undefined;
}

function marked({ text }: Revision | Append, changes: object): string {
  const event = JSON.parse(text) as FleetEvent<object>;
  const entries = Object.entries({ ...event.payload, ...changes, snapshot: true });
  return jsonText({ ...event, payload: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) });
}
