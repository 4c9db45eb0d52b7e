import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { LogPanel } from "../../scripts/vscode/log-panel.js";
import { MS_PER_EVENT, runName, START_TIME } from "../log/generate-log.js";
import { median, printTable, timed, verdict } from "../report.js";
import type { BigLog, Stage } from "./stage.js";

const ROUNDS = 3;
const ECHOES = 15;
const MUST = 10;
/** Ten thousand seconds, so that a prefix of the time picks the same events in both dialects. */
const SLICE_MS = 1e7;

interface Case {
  name: string;
  query: string;
  /** Text that stands in just the lines that the query matches. */
  text: string;
}

function casesOf({ dialect, events }: BigLog): Case[] {
  const own = dialect === "own";
  const middle = START_TIME + (events * MS_PER_EVENT) / 2;
  const length = own ? 3_600_000 : SLICE_MS;
  const start = Math.floor(middle / length) * length;
  const [after, before] = [start, start + length].map((ms) => new Date(ms).toISOString());
  return [
    { name: "agent", query: "agent:writer", text: '"writer"' },
    { name: "run", query: `run:${runName(events / 2)}`, text: `"${runName(events / 2)}"` },
    { name: "type", query: "type:failed", text: '"failed"' },
    {
      name: "time",
      query: `after:${after} before:${before}`,
      text: own ? after!.slice(0, 13) : `"ts": ${start / SLICE_MS}`,
    },
  ];
}

/** From Enter in the query to the painted rows and final count, which must be grep's. */
async function timeFilter(panel: LogPanel, query: string, matches: number): Promise<number> {
  await panel.search("");
  await panel.frame.locator('.count[aria-busy="false"]', { hasNotText: " of " }).waitFor();
  await sleep(500);
  // Typing would start the search before Enter does.
  await panel.frame.evaluate(`{
    document.querySelector(".query input").value = ${JSON.stringify(query)};
    const count = document.querySelector(".count");
    const done = () => count.ariaBusy === "false" && count.textContent.startsWith("${matches.toLocaleString("en-US")} of ");
    window.took = Promise.all([nextEvent("keydown"), paintedWhen(done)]).then(([from, to]) => to - from);
    null;
  }`);
  await panel.workbench.page.keyboard.press("Enter");
  const late = sleep(60_000, undefined, { ref: false }).then(async () => {
    throw new Error(`grep counts ${matches} for ${query}, and the panel shows ${await panel.count()}.`);
  });
  return Promise.race([panel.frame.evaluate<number>("took"), late]);
}

/** The same measure of a webview that does no work, which no view that asks its extension can beat. */
async function timeEcho(stage: Stage): Promise<number> {
  const frame = await stage.showEcho();
  await frame.locator(".echo").click();
  const times = [];
  for (let count = 1; count <= ECHOES; count++) {
    await sleep(500);
    await frame.evaluate(`{
      const done = () => document.querySelector("output").textContent === "${count}";
      window.took = Promise.all([nextEvent("keydown"), paintedWhen(done)]).then(([from, to]) => to - from);
      null;
    }`);
    await stage.workbench.page.keyboard.press("Enter");
    times.push(await frame.evaluate<number>("took"));
  }
  await stage.workbench.run("View: Close All Editors");
  return median(times);
}

export async function filter(stage: Stage): Promise<void> {
  const floor = await timeEcho(stage);
  const rows = [];
  for (const log of stage.bigLogs) {
    const { panel } = await stage.show(log.path);
    await stage.indexed(panel);
    for (const { name, query, text } of casesOf(log)) {
      const [ours, greps]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        let matches = 0;
        greps.push(await timed(() => (matches = Number(execFileSync("grep", ["-c", text, log.path])))));
        ours.push(await timeFilter(panel, query, matches));
      }
      const ratio = median(greps) / median(ours);
      rows.push([log.title, name, median(ours), median(greps), ratio, verdict(ratio >= MUST), median(greps) / floor]);
    }
  }
  const header = ["Log", "On", "Panel, ms", "grep -c, ms", "Times faster", `${MUST}×`, "An empty webview would be"];
  printTable(`A filter, once indexed. An empty webview takes ${floor.toFixed(1)} ms.`, header, rows);
}
