// Arguments: a log, events a second, and seconds. It keeps to the clock, and so catches up after a stall.
import { openSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eventLine } from "../log/generate-log.js";

const [path = "", rate, seconds] = process.argv.slice(2);
const total = Number(rate) * Number(seconds);
const log = openSync(path, "a");
const start = performance.now();
for (let written = 0; written < total; await sleep(2)) {
  const due = Math.min(total, ((performance.now() - start) / 1000) * Number(rate));
  for (; written < due; written++) writeSync(log, eventLine(written));
}
