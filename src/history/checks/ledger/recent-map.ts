/** A small `Map` rebuilds itself every few deletions, so entries are blanked, and swept out this many at a time. */
const SWEPT_AT = 128;

/** A map in bounded memory. It keeps at least the `capacity` entries that were used last, and at most twice as many. */
export class RecentMap<Key, Value> {
  private newer = new Map<Key, Value | undefined>();
  private older = new Map<Key, Value | undefined>();
  private blanks = 0;

  constructor(
    private readonly capacity: number,
    private readonly onForget?: (value: Value) => void,
  ) {}

  get(key: Key): Value | undefined {
    const value = this.newer.get(key);
    if (value !== undefined || this.older.size === 0) return value;
    const old = this.older.get(key);
    if (old !== undefined && this.older.delete(key)) this.add(key, old);
    return old;
  }

  set(key: Key, value: Value): Value {
    if (this.older.size > 0) this.older.delete(key);
    return this.add(key, value);
  }

  /** For a key that `get` has just not found. */
  add(key: Key, value: Value): Value {
    if (this.newer.set(key, value).size - this.blanks >= this.capacity) {
      const forgotten = this.older;
      [this.older, this.newer, this.blanks] = [this.newer, new Map<Key, Value>(), 0];
      if (this.onForget) for (const old of forgotten.values()) if (old !== undefined) this.onForget(old);
    }
    return value;
  }

  delete(key: Key): void {
    if (this.older.size > 0 && this.older.delete(key)) return;
    const { size } = this.newer.set(key, undefined);
    if (++this.blanks < SWEPT_AT || this.blanks < size / 2) return;
    const kept = new Map<Key, Value>();
    this.newer.forEach((value, each) => value !== undefined && kept.set(each, value));
    [this.newer, this.blanks] = [kept, 0];
  }

  values(): Value[] {
    return [...this.older.values(), ...this.newer.values()].filter((value) => value !== undefined);
  }
}
