/** Remembers a function of a name. It forgets everything when full, because names can be as many as events. */
export function memoized<T>(compute: (name: string) => T): (name: string) => T {
  const known = new Map<string, T>();
  return (name) => {
    const found = known.get(name);
    if (found !== undefined || known.has(name)) return found as T;
    if (known.size >= 10_000) known.clear();
    const value = compute(name);
    if (name.length <= 256) known.set(name, value);
    return value;
  };
}
