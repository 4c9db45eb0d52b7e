import { Worker } from "node:worker_threads";
import { worked } from "./file-calls.js";

/** It is text, so that it survives any bundler. It never creates a file, so an invocation's end also ends its beats. */
const SOURCE = `
const { utimesSync } = require("node:fs");
require("node:worker_threads").parentPort.on("message", ({ path, everyMs }) => {
  const touch = () => {
    try {
      utimesSync(path, new Date(), new Date());
    } catch (error) {
      if (error.code === "ENOENT") clearInterval(timer);
    }
  };
  const timer = setInterval(touch, everyMs);
  touch();
});`;

let thread: Worker | undefined;

/**
 * Touches a file for as long as it exists, from a thread that `execSync` or a long computation cannot hold up.
 * Where threads are forbidden, the invocation's own timer is all there is.
 */
export function touchFromThread(path: string, everyMs: number): void {
  worked(() => {
    if (!thread) {
      thread = new Worker(SOURCE, { eval: true, execArgv: [], env: {} }).on("error", () => (thread = undefined));
      thread.unref();
    }
    thread.postMessage({ path, everyMs });
  });
}
