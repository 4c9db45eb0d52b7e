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

function inLargestUnit(amount: number, units: readonly [Unit, ...Unit[]]): string {
  const [name, size] = units.findLast(([, unitSize]) => amount >= unitSize) ?? units[0];
  const scaled = amount / size;
  return `${Number(scaled.toFixed(scaled < 10 && size > 1 ? 1 : 0))} ${name}`;
}
