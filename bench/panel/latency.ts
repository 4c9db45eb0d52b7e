import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eventLine } from "../log/generate-log.js";
import { median, percentile, printTable, verdict } from "../report.js";
import type { Stage } from "./stage.js";

const WARM_UP = 20;
const APPENDS = 100;
/** Longer than VS Code's watcher gathers changes for, and out of step with the frames of the screen. */
const GAP_MS = 257;

/** The same appends, timed to the painted row and to the report of VS Code's own watcher. */
export async function latency(stage: Stage): Promise<void> {
  const { panel, path } = await stage.showLive();
  const total = WARM_UP + APPENDS;
  await panel.frame.evaluate(`{
    window.paints = (async () => {
      const times = [];
      while (times.length < ${total}) times.push(await paintedWhen(() => lastLine() > times.length));
      return times;
    })();
    null;
  }`);

  const appended: number[] = [];
  for (let index = 0; index < total; index++) {
    appended.push(Date.now());
    appendFileSync(path, eventLine(index));
    await sleep(GAP_MS);
  }
  const paints = await panel.frame.evaluate<number[]>("paints");
  const changes = stage.noted("change");
  const ours = appended.map((time, index) => paints[index]! - time).slice(WARM_UP);
  const watcher = appended.map((time) => (changes.find((noticed) => noticed >= time) ?? NaN) - time).slice(WARM_UP);

  const ratio = percentile(ours, 0.95) / percentile(watcher, 0.95);
  printTable(
    "From an append",
    ["To", "Median, ms", "p95, ms", "Ratio at p95", "No slower"],
    [
      ["the painted row", median(ours), percentile(ours, 0.95), ratio, verdict(ratio <= 1)],
      ["VS Code's watcher", median(watcher), percentile(watcher, 0.95), "", ""],
    ],
  );
}
