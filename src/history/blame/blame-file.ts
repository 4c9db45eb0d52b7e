import { orNothing } from "../../base/or-nothing.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { EXTERNAL_AGENT } from "../../runtime/typescript/event.js";
import { valuePatch } from "../../runtime/typescript/json-patch.js";
import { MAX_DEPTH } from "../../runtime/typescript/limits.js";
import { soundJson } from "../../runtime/typescript/piece-format.js";
import { decodeText } from "../../base/decode-text.js";
import type { FileHistory } from "../replay/file-history.js";
import { diffLines, linesOf } from "../replay/line-diff.js";
import type { Append, Revision } from "../replay/logged-event.js";
import { replay } from "../replay/rebuild.js";
import type { Replayer } from "../replay/replayer.js";
import { blameAll, type Blamed, type BlameNode, blamePatch, type Origin } from "./blame-tree.js";

/** How one format is compared. `read` gives undefined for a file that is absent or cannot be read. */
interface Comparison<Value> {
  read(bytes: Buffer): Value | undefined;
  blame(tree: BlameNode, before: Value, after: Value, last: Blamed): BlameNode;
}

const BY_FIELD: Comparison<unknown> = {
  read: (bytes) => orNothing((): unknown => JSON.parse(soundJson(bytes, "", MAX_DEPTH + 1))),
  blame: (tree, before, after, last) => blamePatch(tree, valuePatch(before, after), last),
};

const BY_LINE: Comparison<string[]> = {
  read: (bytes) => linesOf(decodeText(bytes)),
  blame(tree, before, after, last) {
    const old = tree.children as BlameNode[];
    const lines = diffLines(before, after);
    let next = 0;
    const children = lines.flatMap(({ sign }) => {
      if (sign === "+") return { last };
      const kept = old[next++]!;
      return sign === " " ? kept : [];
    });
    return { last: lines.some(({ sign }) => sign !== " ") ? last : tree.last, children };
  },
};

export function originOf(event: Revision | Append): Origin {
  const { agent, run, time, id: eventId } = event;
  if (event.kind === "append") return { agent, run, time, eventId, op: "append" };
  // An outside edit is logged in the run of whoever noticed it.
  return { agent, run: event.op === "external" ? undefined : run, time, eventId, rev: event.rev, op: event.op };
}

/** The last change of each field of a JSON file, or of each line of a text. It can go on from where it stopped. */
export class FileBlame {
  /** Undefined while the file is absent, unreadable or unknown. */
  private tree?: BlameNode;
  private replayer?: Replayer;
  /** The revision that has been reached, and whether its content is known. */
  private reached = { position: -1, rev: 0, id: "", after: null as string | null, isKnown: true };
  /** The last value that could be read, kept while the file does not parse. */
  private lastGood?: unknown;
  private readonly comparison: Comparison<unknown>;

  constructor(private readonly format: "json" | "text") {
    this.comparison = format === "json" ? BY_FIELD : BY_LINE;
  }

  /** Whether what it has read is still the beginning of this history. */
  continuesIn(revisions: FileHistory): boolean {
    const { position, id } = this.reached;
    return position < 0 || (position <= revisions.last && revisions.revision(position).id === id);
  }

  /** Reads on to a position, and gives the blame there. */
  readTo(revisions: FileHistory, last: number): BlameNode | undefined {
    for (const step of replay(revisions, last, { ...this.reached, replayer: this.replayer })) {
      const { position, revision, replayer, follows } = step;
      // Whatever came before, a revision that created the file wrote all of it.
      const isContinuous = (follows && this.reached.isKnown) || revision.before === null;
      if (!follows && isContinuous) this.tree = undefined;
      if (replayer && replayer === this.replayer && this.tree && this.format === "json") {
        this.tree = blamePatch(this.tree, revision.patch ?? [], originOf(revision));
      } else if (replayer) {
        const past = revision.isSnapshot ? "what led to that has expired" : "history does not say what led to that";
        const unknown = `It is as it was at revision ${revision.rev}, and ${past}.`;
        this.moveTo(replayer.content().bytes, isContinuous ? originOf(revision) : { unknown });
      } else this.tree = this.lastGood = undefined;
      this.replayer = replayer;
      const { rev, id, after } = revision;
      this.reached = { position, rev, id, after, isKnown: replayer !== undefined };
    }
    return this.lastGood === undefined ? this.tree : undefined;
  }

  /** The blame of the file as it is on disk, which may be ahead of the log. */
  ofStored(revisions: FileHistory, bytes: Buffer): BlameNode | undefined {
    this.readTo(revisions, revisions.last);
    const value = this.comparison.read(bytes);
    if (value === undefined) return undefined;
    const { rev, after, isKnown } = this.reached;
    const hash = contentHash(bytes);
    if (hash === after && this.tree) return this.tree;

    const { stored } = revisions.history;
    const head = stored.head(revisions.file);
    if (!isKnown) return blameAll(value, { unknown: `The content of revision ${rev} is not in its history.` });
    if ((head?.rev ?? 0) > rev) return blameAll(value, { unknown: `The log lacks what came after revision ${rev}.` });
    if (rev === 0) return blameAll(value, { unknown: "It has no logged revision. The accessors log their writes." });
    const outside: Origin = { agent: EXTERNAL_AGENT, time: stored.stats(revisions.file)?.mtimeMs, op: "external" };
    const before = this.value();
    if (!this.tree || before === undefined) return blameAll(value, outside);
    return this.comparison.blame(structuredClone(this.tree), before, value, outside);
  }

  private moveTo(bytes: Buffer | null, last: Blamed): void {
    const before = this.value();
    const after = bytes ? this.comparison.read(bytes) : undefined;
    // A file that was broken by hand and then mended keeps the blame of what came through unchanged.
    this.lastGood = bytes && after === undefined && !("unknown" in last) ? before : undefined;
    if (after === undefined) this.tree = this.lastGood === undefined ? undefined : this.tree;
    else if (!this.tree || before === undefined || "unknown" in last) this.tree = blameAll(after, last);
    else this.tree = this.comparison.blame(this.tree, before, after, last);
  }

  private value(): unknown {
    const bytes = this.replayer?.content().bytes;
    return this.lastGood ?? (bytes ? this.comparison.read(bytes) : undefined);
  }
}
