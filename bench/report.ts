/** The value below which `fraction` of the samples lie. */
export function percentile(samples: readonly number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

/** Milliseconds that `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints a Markdown table, ready for docs/benchmarks.md. Numbers get three significant digits. */
export function printTable(title: string, header: readonly string[], rows: readonly (string | number)[][]): void {
  const cell = (value: string | number): string =>
    typeof value === "number" ? value.toLocaleString("en-US", { maximumSignificantDigits: 3 }) : value;
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`${title}\n\n${lines.join("\n")}\n`);
}

/** `met` or `missed`, for a table. A missed target also makes the benchmark exit with 1. */
export function verdict(met: boolean): string {
  if (!met) process.exitCode = 1;
  return met ? "met" : "missed";
}
