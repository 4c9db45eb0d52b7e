import { readFileSync } from "node:fs";
import { PassThrough } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolRequest,
  type CallToolResult,
  INVALID_REQUEST,
  type ListToolsResult,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { cutText } from "../base/cut-text.js";
import { packagePath } from "../base/package-path.js";
import { messageOf } from "../base/refusal.js";
import { visibleText } from "../base/visible-text.js";
import { limitText } from "../runtime/typescript/limits.js";
import { RequestLines } from "./request-lines.js";

const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
/** Clients wait two seconds for a server to leave by itself. */
const LAST_CALLS_MS = 1000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Service {
  instructions?: string;
  list(cursor: string | undefined): ListToolsResult;
  call(request: CallToolRequest["params"], context: ServerContext, server: McpServer): Promise<CallToolResult>;
  /** `announce` tells the client that the tools have changed. */
  watchTools?(announce: () => void): void;
  /** The client has left. */
  close(): Promise<void>;
}

export function printNotice(text: string): void {
  process.stderr.write(`fleetstate: ${visibleText(text)}\n`);
}

/** Serves until the client hangs up or a signal comes, and then ends the process. */
export async function serveOnStdio(service: Service): Promise<never> {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  const calls = new Set<Promise<unknown>>();
  let latest: McpServer | undefined;

  // The tools change with the spec and check their own arguments, so they bypass the SDK's registry.
  function newServer(): McpServer {
    const { instructions } = service;
    const mcp = (latest = new McpServer({ name: "fleetstate", title: "Fleet State", version }, { instructions }));
    mcp.server.registerCapabilities({ tools: { listChanged: service.watchTools !== undefined } });
    mcp.server.setRequestHandler("tools/list", ({ params }) => service.list(params?.cursor));
    mcp.server.setRequestHandler("tools/call", ({ params }, context) => {
      const call = service.call(params, context, mcp);
      calls.add(call);
      return call.finally(() => calls.delete(call));
    });
    return mcp;
  }

  // The input is never ended, since the SDK would then drop the answers to the last calls.
  const input = new PassThrough({ objectMode: true });
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_REQUEST_BYTES });
  const lines = new RequestLines(MAX_REQUEST_BYTES, (id) => {
    const message = `The request is larger than the limit of ${limitText(MAX_REQUEST_BYTES)}. Nothing was done.`;
    transport.send({ jsonrpc: "2.0", id, error: { code: INVALID_REQUEST, message } }).catch(report);
  });
  serveStdio(newServer, { transport, onerror: report });
  service.watchTools?.(() => void latest?.server.sendToolListChanged().catch(() => undefined));
  process.stdin.pipe(lines).pipe(input, { end: false });

  await new Promise((leave) => {
    lines.on("end", leave);
    // The command line's own listener exits at once, which would leave the invocation unfinished.
    process.stdout.removeAllListeners("error");
    for (const stream of [process.stdin, process.stdout]) stream.on("error", leave);
    process.stderr.on("error", () => undefined);
    for (const signal of SIGNALS) process.on(signal, leave);
  });
  await nextTurn();
  await Promise.race([Promise.allSettled(calls), sleep(LAST_CALLS_MS)]);
  await service.close().catch(report);
  await nextTurn();
  await Promise.race([new Promise((flushed) => process.stdout.write("", flushed)), sleep(LAST_CALLS_MS)]);
  process.exit();
}

function report(error: unknown): void {
  printNotice(cutText(messageOf(error), 500));
}
