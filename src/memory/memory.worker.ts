import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { channelTo } from "../base/worker-thread.js";
import type { MemoryEvents, MemoryService, MemorySite } from "./memory-protocol.js";
import { memoryService } from "./memory-service.js";

// Standard output may be an MCP server's, where a library's remark would break the protocol.
console.log = console.info = console.error;

const service = memoryService(workerData as MemorySite, (progress) => void engine.progressed(progress));
const engine = createBirpc<MemoryEvents, MemoryService>(service, {
  ...channelTo(parentPort!),
  eventNames: ["progressed"],
});
