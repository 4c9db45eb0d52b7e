const RUN_TOGETHER = new RegExp(
  "^(agent|actor|worker|sender|node|bot|run|session|trace|workflow|pipeline|execution|exec|conversation|thread|job|" +
    "event|evt|msg|message|log|op|start|created|unix|utc|epoch|wall)(id|uuid|name|type|kind|code|time|at|ms)$",
);

/** The lower-case words of a name, in any case and with any separator: `HTTPCallFailed`, `task.done`, `AGENTID`. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/([A-Z])([A-Z][a-z])/g, "$1 $2");
  const words = spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.flatMap((word) => RUN_TOGETHER.exec(word)?.slice(1) ?? word);
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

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
