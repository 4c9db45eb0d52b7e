import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import type { LogReaderEvents } from "./log-reader.js";
import { createLogService } from "./log-service.js";
import type { LogApi, LogOptions } from "./log-types.js";

const service = createLogService(workerData as LogOptions, (status) => void reader.statusChanged(status));
const reader = createBirpc<LogReaderEvents, LogApi>(service, {
  post: (message) => parentPort!.postMessage(message),
  on: (receive) => parentPort!.on("message", receive),
  eventNames: ["statusChanged"],
});
