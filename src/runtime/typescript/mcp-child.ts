import { MemoryUnavailableError, OwnershipError, UsageError } from "./errors.js";
import { cliCommand } from "./find-cli.js";
import type { Manifest } from "./manifest.js";
import { RpcProcess } from "./rpc-process.js";

export const GREETING_FORMAT = 1;
/** In a failed result's `_meta`: the name of the error's class. */
export const ERROR_KEY = "fleetstate/error";
/** In a call's `_meta`: the caller's run, which may have changed since the child was started. */
export const RUN_KEY = "fleetstate/run";

const PROTOCOL_VERSION = "2025-06-18";
const START_SECONDS = 60;

/** Sent as the experimental capability `fleetstate`. With it the child needs no spec, and agrees with this code. */
export interface Greeting {
  format: number;
  agent: string;
  manifest: Manifest;
  root: string;
  specFolder?: string | undefined;
}

export interface CallOptions {
  run: string;
  signal?: AbortSignal | undefined;
}

export interface ToolCaller {
  /** Gives the tool's structured result. The call is repeated if the child dies, so it must change nothing. */
  call(tool: string, args: object, options: CallOptions): Promise<unknown>;
}

export interface ServedFleet {
  manifest: Manifest;
  root: string;
  specFolder?: (() => string | undefined) | undefined;
}

interface Child {
  server: RpcProcess;
  ready: Promise<void>;
}

interface ToolResult {
  isError?: boolean;
  content?: { text?: string }[];
  structuredContent?: unknown;
  _meta?: Record<string, unknown>;
}

/** A program that opens a fleet for each request would otherwise gather children, each with a model in memory. */
const dropped = new FinalizationRegistry<Map<string, Child>>((children) => {
  for (const { server } of children.values()) server.end("is no longer needed");
});

/** One fleet handle's `fleetstate mcp` processes: one for each agent, started at its first call. */
export class McpChildren {
  private readonly fleet: ServedFleet;
  private readonly children = new Map<string, Child>();

  constructor(fleet: ServedFleet) {
    this.fleet = fleet;
    dropped.register(this, this.children);
  }

  of(agent: string): ToolCaller {
    return { call: (tool, args, options) => this.call(agent, tool, args, options) };
  }

  private async call(agent: string, name: string, args: object, { run, signal }: CallOptions): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      const { server, ready } = this.childOf(agent, run);
      await ready;
      try {
        const params = { name, arguments: args, _meta: { [RUN_KEY]: run } };
        return structuredPart((await server.request("tools/call", params, signal)) as ToolResult);
      } catch (error) {
        if (error !== server.ended || attempt === 2) throw error;
      }
    }
  }

  private childOf(agent: string, run: string): Child {
    const known = this.children.get(agent);
    if (known && !known.server.ended) return known;
    const { manifest, root, specFolder } = this.fleet;
    const greeting = { format: GREETING_FORMAT, agent, manifest, root, specFolder: specFolder?.() };
    const command = cliCommand(["mcp", "--agent", agent, "--accessors"]);
    const server = new RpcProcess(command, { FLEET_ROOT: root, FLEET_RUN_ID: run });
    const child = { server, ready: greet(server, greeting) };
    this.children.set(agent, child);
    return child;
  }
}

async function greet(server: RpcProcess, greeting: Greeting): Promise<void> {
  const timer = setTimeout(() => server.end(`did not answer in ${START_SECONDS} s`), START_SECONDS * 1000);
  try {
    await server.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "fleetstate-accessors", version: String(GREETING_FORMAT) },
      capabilities: { experimental: { fleetstate: greeting } },
    });
    server.notify("notifications/initialized");
  } catch (error) {
    server.end("refused to start");
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function structuredPart({ isError, content = [], structuredContent, _meta }: ToolResult): unknown {
  if (!isError) return structuredContent;
  const message = content.map(({ text }) => text).join("\n");
  const kind = _meta?.[ERROR_KEY];
  if (kind === "OwnershipError") throw new OwnershipError(message);
  throw kind === "UsageError" ? new UsageError(message) : new MemoryUnavailableError(message);
}
