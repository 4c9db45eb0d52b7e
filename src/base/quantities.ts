/** `3 agents`, `1 agent`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

/** `812 B`, `1.4 KB`, `230 MB`. */
export function formatBytes(bytes: number): string {
  return inLargestUnit(bytes, [
    ["B", 1],
    ["KB", 1e3],
    ["MB", 1e6],
    ["GB", 1e9],
  ]);
}

/** `40 ms`, `2.5 s`, `12 min`, `3 h`, `20 d`. */
export function formatDuration(ms: number): string {
  return inLargestUnit(Math.max(0, ms), [
    ["ms", 1],
    ["s", 1e3],
    ["min", 60e3],
    ["h", 3600e3],
    ["d", 86_400e3],
  ]);
}

type Unit = readonly [name: string, size: number];

/** Rounding comes before the choice of unit, so that 59.9 s is `1 min` and never `60 s`. */
function inLargestUnit(amount: number, [[name, size], ...larger]: readonly [Unit, ...Unit[]]): string {
  const scaled = amount / size;
  const rounded = Number(scaled.toFixed(scaled < 10 && size > 1 ? 1 : 0));
  const [next, ...rest] = larger;
  return next && rounded * size >= next[1] ? inLargestUnit(amount, [next, ...rest]) : `${rounded} ${name}`;
}
