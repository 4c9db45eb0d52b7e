import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { channelTo } from "../base/worker-thread.js";
import type { LogReaderEvents } from "./log-reader.js";
import { createLogService } from "./log-service.js";
import type { LogApi, LogOptions } from "./log-types.js";

const service = createLogService(workerData as LogOptions, (status) => void reader.statusChanged(status));
const reader = createBirpc<LogReaderEvents, LogApi>(service, {
  ...channelTo(parentPort!),
  eventNames: ["statusChanged"],
});
