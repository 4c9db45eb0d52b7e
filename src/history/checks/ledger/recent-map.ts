/** A map in bounded memory. It keeps at least the `capacity` entries that were used last, and at most twice as many. */
export class RecentMap<Key, Value> {
  private newer = new Map<Key, Value>();
  private older = new Map<Key, Value>();

  constructor(
    private readonly capacity: number,
    private readonly onForget?: (value: Value) => void,
  ) {}

  get(key: Key): Value | undefined {
    const value = this.newer.get(key);
    if (value !== undefined || this.older.size === 0) return value;
    const old = this.older.get(key);
    if (old !== undefined) this.set(key, old);
    return old;
  }

  set(key: Key, value: Value): Value {
    if (this.older.size > 0) this.older.delete(key);
    this.newer.set(key, value);
    if (this.newer.size >= this.capacity) {
      const forgotten = this.older;
      this.older = this.newer;
      this.newer = new Map();
      if (this.onForget) for (const old of forgotten.values()) this.onForget(old);
    }
    return value;
  }

  delete(key: Key): void {
    if (!this.newer.delete(key)) this.older.delete(key);
  }

  values(): Value[] {
    return [...this.older.values(), ...this.newer.values()];
  }
}
