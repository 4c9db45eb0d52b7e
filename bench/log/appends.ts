import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LogReader } from "../../src/log/log-reader.js";
import { percentile, printTable, timed, verdict } from "../report.js";
import { benchFolder, eventLine, writeLog } from "./generate-log.js";

const RATE = 20_000;
const SINGLE_APPENDS = 100;
const FIRST_EVENTS = 10_000;

/** Appends numbered events at a steady rate, each with a write of its own. */
const WRITER = `
  const { openSync, writeSync } = require("node:fs");
  const [log, line, rate, total] = process.argv.slice(1);
  const file = openSync(log, "a");
  const start = performance.now();
  let written = 0;
  const timer = setInterval(() => {
    const due = Math.min(total, ((performance.now() - start) * rate) / 1000);
    while (written < due) writeSync(file, '{"n":' + written++ + "," + line.slice(1));
    if (written >= total) clearInterval(timer);
  }, 2);`;

export async function measureAppends(seconds: number): Promise<void> {
  const log = join(benchFolder(), "live.jsonl");
  writeLog(log, FIRST_EVENTS);
  using reader = new LogReader({ paths: [log] });
  await reader.settled();

  const delays: number[] = [];
  for (let index = FIRST_EVENTS; index < FIRST_EVENTS + SINGLE_APPENDS; index++) {
    await sleep(30);
    const told = untilRows(reader, index + 1);
    const appendAndFetch = async (): Promise<void> => {
      appendFileSync(log, eventLine(index));
      await told;
      await reader.page(-50, 50);
    };
    delays.push(await timed(appendAndFetch));
  }

  const [before, total] = [FIRST_EVENTS + SINGLE_APPENDS, RATE * seconds];
  const allTold = untilRows(reader, before + total);
  const writer = spawn(process.execPath, ["-e", WRITER, log, eventLine(6), `${RATE}`, `${total}`], {
    stdio: "inherit",
  });
  const exited = once(writer, "exit");
  const pages: number[] = [];
  let misplaced = 0;
  while (writer.exitCode === null) {
    const position = before + Math.floor(Math.random() * ((await reader.status()).rows - before));
    const fetchPage = async (): Promise<void> => {
      const { rows } = await reader.page(position, 50, ["payload.n"]);
      misplaced += rows.filter(({ pinned }, index) => Number(pinned[0]) !== position - before + index).length;
    };
    pages.push(await timed(fetchPage));
    await sleep(20);
  }
  await exited;
  await Promise.race([allTold, sleep(5000, undefined, { ref: false })]);
  const { rows, unreadable } = await reader.status();
  const missed = Math.abs(before + total - rows) + unreadable + misplaced;
  rmSync(log);

  printTable(
    "Following",
    ["What", "Measured", "Must"],
    [
      ["From one append to its page of rows, p95, ms", percentile(delays, 0.95), ""],
      [`Missed of ${RATE} appends a second for ${seconds} s`, missed, verdict(missed === 0)],
      ["A page at a random place meanwhile, p95, ms", percentile(pages, 0.95), ""],
    ],
  );
}

function untilRows(reader: LogReader, rows: number): Promise<void> {
  return new Promise((resolve) => {
    const listener = reader.onStatus((status) => {
      if (status.rows < rows) return;
      listener.dispose();
      resolve();
    });
  });
}
