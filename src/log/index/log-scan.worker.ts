import { parentPort, workerData } from "node:worker_threads";
import { Dialect, type DialectRules } from "../dialect/dialect.js";
import { loadKernel } from "../kernel/kernel.js";
import { type FileHandle, LogFile } from "../records/log-file.js";
import { type Range, scanRange } from "./scan-range.js";

const { handle, rules } = workerData as { handle: FileHandle; rules: DialectRules };
const file = new LogFile(handle.descriptor, handle.size, handle.isArray);
const dialect = new Dialect(rules);

parentPort!.on("message", ({ kernel, range }: { kernel?: object; range?: Range }) => {
  if (!range) return void loadKernel(kernel);
  const scan = scanRange(file, dialect, range);
  parentPort!.postMessage(
    { range, scan },
    scan.blocks.map((block) => block.buffer),
  );
});
