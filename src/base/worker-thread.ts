import { type MessagePort, Worker } from "node:worker_threads";
import type { ChannelOptions } from "birpc";
import { packagePath } from "./package-path.js";

/** Starts the bundle of `NAME.worker.ts`. It inherits no flags of Node, since a host's loaders would run again in it. */
export function startWorker(name: string, workerData?: unknown): Worker {
  return new Worker(packagePath("dist", `${name}.worker.js`), { workerData, execArgv: [] });
}

/** birpc's options for calls between a worker and its parent, from either side. A call may take any time. */
export function channelTo(port: Worker | MessagePort): ChannelOptions & { timeout: number } {
  return {
    post: (message) => port.postMessage(message),
    on: (receive) => port.on("message", receive),
    timeout: -1,
  };
}
