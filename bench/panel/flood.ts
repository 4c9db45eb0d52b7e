import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { LogPanel } from "../../scripts/vscode/log-panel.js";
import { runName } from "../log/generate-log.js";
import { median, printTable, verdict } from "../report.js";
import type { Stage } from "./stage.js";

const RATE = 20_000;
const CHECKS = 10;
const SCROLLED_ROWS = 500;
/** Beyond this, scrolling no longer feels like a response. */
const MAX_SCROLL_MS = 250;
/** Keeping even a pointer for each event would take more than this. */
const MAX_GROWTH_BYTES_AN_EVENT = 4;

/** Scrolls back further than the rows that the view holds, and gives the time until others are painted. */
async function timeScroll(panel: LogPanel): Promise<number> {
  await panel.wheel(-20);
  await panel.frame.locator('[aria-label="Follow"][aria-pressed="false"]').waitFor();
  await panel.frame.evaluate(`{
    const wanted = lastLine() - ${SCROLLED_ROWS};
    window.took = Promise.all([nextEvent("wheel"), paintedWhen(() => lastLine() <= wanted)]).then(([from, to]) => to - from);
    null;
  }`);
  await panel.workbench.page.mouse.wheel(0, -20 * SCROLLED_ROWS);
  const took = await panel.frame.evaluate<number>("took");
  await panel.button("Follow").click();
  return took;
}

export async function flood(stage: Stage): Promise<void> {
  const seconds = stage.options.quick ? 10 : 60;
  const total = RATE * seconds;
  const { panel, path } = await stage.showLive();
  const { page } = stage.workbench;
  // In a browser the view shares the workbench's heap, and so has no session of its own.
  const devTools = await page
    .context()
    .newCDPSession(panel.frame)
    .catch(() => page.context().newCDPSession(page));
  const heapBytes = async (): Promise<number> => {
    await devTools.send("HeapProfiler.collectGarbage");
    return (await devTools.send("Runtime.getHeapUsage")).usedSize;
  };

  const script = join(import.meta.dirname, "append-steadily.ts");
  const writer = spawn(process.execPath, [...process.execArgv, script, path, `${RATE}`, `${seconds}`], {
    stdio: "inherit",
  });
  const exited = once(writer, "exit").then(() => Date.now());
  await panel.frame.locator(".row").first().waitFor();
  const began = Date.now();
  const scrolls: number[] = [];
  let firstHeap = 0;
  for (let check = 1; check <= CHECKS; check++) {
    await sleep(began + (1000 * seconds * check) / (CHECKS + 2) - Date.now());
    scrolls.push(await timeScroll(panel));
    if (check === 2) firstHeap = await heapBytes();
  }
  const lastPaint = panel.frame.evaluate<number>(`paintedWhen(() => lastLine() === ${total})`);
  const ended = await exited;
  const lag = (await Promise.race([lastPaint, sleep(60_000, NaN, { ref: false })])) - ended;
  const growth = (await heapBytes()) - firstHeap;

  const shown = Number((await panel.count()).replace(/\D/g, ""));
  const complete = shown === total && (await panel.column("run")).at(-1) === runName(total - 1);
  const slowest = Math.max(...scrolls);
  printTable(
    `${RATE.toLocaleString("en-US")} appends a second for ${seconds} s`,
    ["What", "Measured", "Target"],
    [
      ["Seconds that the writer took", (ended - began) / 1000, ""],
      ["Events shown", `${shown.toLocaleString("en-US")} of ${total.toLocaleString("en-US")}`, verdict(complete)],
      ["Last row painted after the writer's exit, ms", lag, ""],
      [`Scrolling back ${SCROLLED_ROWS} rows, median ms`, median(scrolls), ""],
      ["The same, slowest ms", slowest, verdict(slowest <= MAX_SCROLL_MS)],
      ["Heap near the start, MB", firstHeap / 1e6, ""],
      ["Its growth by the end, MB", growth / 1e6, verdict(growth < MAX_GROWTH_BYTES_AN_EVENT * total)],
    ],
  );
}
