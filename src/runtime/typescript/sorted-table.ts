/** Past this many changes, keeping their keys in order costs more than merging them in. */
const MAX_CHANGES = 16_384;

/**
 * An ordered map of printable ASCII, over sorted lines of `KEY\tVALUE\n`. The lines are searched where they lie, so
 * opening a table costs no more than reading its text.
 */
export class SortedTable {
  private lines: string;
  /** Null for a key that was deleted. */
  private readonly changes = new Map<string, string | null>();
  /** The keys of `changes`, in order. */
  private changed: string[] = [];

  constructor(lines = "") {
    this.lines = lines;
  }

  get length(): number {
    return this.lines.length;
  }

  get unmerged(): number {
    return this.changed.length;
  }

  get(key: string): string | undefined {
    const changed = this.changes.get(key);
    if (changed !== undefined) return changed ?? undefined;
    const start = this.seek(key);
    if (!this.lines.startsWith(`${key}\t`, start)) return undefined;
    return this.lines.slice(start + key.length + 1, this.lines.indexOf("\n", start));
  }

  /** Null deletes the key. */
  set(key: string, value: string | null): void {
    if (!this.changes.has(key)) this.changed.splice(countUpTo(this.changed, key), 0, key);
    this.changes.set(key, value);
    if (this.changed.length > MAX_CHANGES) this.merged();
  }

  /** The rest of each key that starts with `prefix` and comes after `prefix + after`. Change nothing meanwhile. */
  *under(prefix: string, after = ""): Generator<string, undefined> {
    let start = this.seek(`${prefix}${after}\n`);
    let next = countUpTo(this.changed, prefix + after);
    for (;;) {
      const stored = start < this.lines.length ? this.keyAt(start) : undefined;
      const changed = this.changed[next];
      const key = stored === undefined || (changed !== undefined && changed < stored) ? changed : stored;
      if (!key?.startsWith(prefix)) return;
      if (key === stored) start = this.lineAfter(start);
      if (key === changed) next++;
      if (this.changes.get(key) !== null) yield key.slice(prefix.length);
    }
  }

  /** All of its lines, with the changes merged in. */
  merged(): string {
    const parts: string[] = [];
    let copied = 0;
    for (const key of this.changed) {
      const start = this.seek(key, copied);
      const value = this.changes.get(key);
      parts.push(this.lines.slice(copied, start), value === null ? "" : `${key}\t${value}\n`);
      copied = this.lines.startsWith(`${key}\t`, start) ? this.lineAfter(start) : start;
    }
    this.lines = [...parts, this.lines.slice(copied)].join("");
    this.changes.clear();
    this.changed = [];
    return this.lines;
  }

  /** Where the first line starts whose key is not below `key`. */
  private seek(key: string, low = 0): number {
    for (let high = this.lines.length; low < high;) {
      const start = Math.max(low, this.lines.lastIndexOf("\n", ((low + high) >>> 1) - 1) + 1);
      if (this.keyAt(start) < key) low = this.lineAfter(start);
      else high = start;
    }
    return low;
  }

  private keyAt(start: number): string {
    return this.lines.slice(start, this.lines.indexOf("\t", start));
  }

  private lineAfter(start: number): number {
    return this.lines.indexOf("\n", start) + 1 || this.lines.length;
  }
}

function countUpTo(sorted: readonly string[], key: string): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? "") <= key) low = middle + 1;
    else high = middle;
  }
  return low;
}
