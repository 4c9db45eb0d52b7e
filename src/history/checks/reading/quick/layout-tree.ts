import { sameBytes, SLACK_BYTES, viewOf } from "../../byte-words.js";
import type { Layout } from "./layout.js";
import type { LineValues } from "./line-values.js";

/** Of the texts that may follow at one place. The least used gives way. */
const MAX_BRANCHES = 64;
const MAX_USES = 1e6;

interface Branch<Known> {
  text: Buffer;
  view: DataView;
  length: number;
  uses: number;
  /** What may follow the text and a value, by the value's kind. */
  next: (Branch<Known>[] | undefined)[];
  /** Set where the text ends the line. */
  known: Known | undefined;
}

/** Recognises lines by their layout. A line that it recognises is thereby proved to be one whole JSON object. */
export class LayoutTree<Known> {
  /** Just past the line that was last recognised. */
  end = 0;
  private readonly roots: Branch<Known>[] = [];

  /** What is known of the line at `start`. It leaves the places of that line's values in `values`. */
  match(values: LineValues, start: number): Known | undefined {
    const { view, starts, ends } = values;
    const limit = values.bytes.length;
    let branches = this.roots;
    let at = start;
    for (let tried = 0, leaf = 0; tried < branches.length;) {
      const branch = branches[tried++]!;
      const after = at + branch.length;
      if (after > limit || !sameBytes(view, at, branch.view, 0, branch.length)) continue;
      if (branch.uses < MAX_USES) branch.uses++;
      if (branch.known !== undefined) {
        this.end = after;
        return branch.known;
      }
      const end = values.skip(after);
      const next = end < 0 ? undefined : branch.next[values.kind];
      if (!next) continue;
      starts[leaf] = after;
      ends[leaf++] = at = end;
      branches = next;
      tried = 0;
    }
    return undefined;
  }

  add({ leaves, between }: Layout, known: Known): void {
    let branches = this.roots;
    for (const { index, kind } of leaves) branches = branchIn(branches, between[index]!).next[kind] ??= [];
    branchIn(branches, between.at(-1)!).known = known;
  }
}

function branchIn<Known>(branches: Branch<Known>[], text: Buffer): Branch<Known> {
  const found = branches.find((branch) => branch.text.equals(text));
  if (found) return found;
  const view = viewOf(Buffer.concat([text], text.length + SLACK_BYTES));
  branches.sort((a, b) => b.uses - a.uses).splice(MAX_BRANCHES - 1);
  branches.push({ text, view, length: text.length, uses: 0, next: [], known: undefined });
  return branches.at(-1)!;
}
