import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { CLI } from "../support/cli.js";

export const CACHE = { FLEETSTATE_CACHE_DIR: packagePath(".cache", "test-indexes") };
/** A folder that does not exist, so recall goes by keywords and loads nothing. */
export const NO_MODEL = "./no-model";

export type Connection = Awaited<ReturnType<typeof connect>>;

/** The official client on a real `fleetstate mcp`. It checks each result against the tool's output schema. */
export async function connect(folder: string, args: string[], options?: ClientOptions) {
  const client = new Client({ name: "test", version: "1" }, options);
  const command = { command: process.execPath, args: [CLI, "mcp", ...args], cwd: folder, env: CACHE };
  const transport = new StdioClientTransport(command);
  await client.connect(transport);
  const { tools } = await client.listTools();
  const heard: string[] = [JSON.stringify([tools, client.getInstructions()])];

  async function send(name: string, args: object = {}) {
    const result: any = await client.callTool({ name, arguments: args as Record<string, unknown> });
    heard.push(JSON.stringify(result));
    return { ...result, text: result.content.map(({ text }: any) => text).join("\n") as string };
  }

  async function call(name: string, args: object = {}): Promise<any> {
    const { isError, text, structuredContent } = await send(name, args);
    if (isError) throw new Error(text);
    return structuredContent;
  }

  async function refusal(name: string, args: object = {}): Promise<string> {
    const { isError, text } = await send(name, args);
    expect(isError, text).toBe(true);
    return text;
  }

  async function pages(name: string, args: object = {}): Promise<any[]> {
    const all = [await call(name, args)];
    while (all.at(-1).nextCursor) all.push(await call(name, { ...args, cursor: all.at(-1).nextCursor }));
    return all;
  }

  const tool = (name: string): any => tools.find((each) => each.name === name);
  const names = tools.map(({ name }) => name);
  return { client, pid: transport.pid!, tools, names, tool, heard, send, call, refusal, pages };
}

/** The fleet as its other agents use it. */
export function fleetIn(folder: string, runId?: string): any {
  const { spec, root } = requireValid(loadSpec(join(folder, "state-spec.json")));
  const tools = { of: () => ({ call: async () => ({ results: [], mode: "keywords" }) }) };
  return openManifest(buildManifest(spec), { root, runId, tools });
}

export function eventsIn(folder: string): any[] {
  const log = join(folder, "events.jsonl");
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
  return lines.filter((line) => line.endsWith("}")).map((line) => JSON.parse(line));
}

/** Changes whenever anything in the folder is made, written, touched or removed. */
export function stampsIn(folder: string) {
  const paths = ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })].sort();
  return paths.map((path) => `${path} ${statSync(join(folder, path)).mtimeMs}`);
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A container's first process may never collect an orphan that has ended.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
