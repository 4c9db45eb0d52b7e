import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { engineCaller } from "../../src/memory/engine-caller.js";
import { MemoryEngine } from "../../src/memory/memory-engine.js";
import { siteOf } from "../../src/memory/memory-site.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { CLI } from "../support/cli.js";
import { type Files, workspace } from "../support/workspace.js";

export const FILE = "memory/notes.jsonl";

export function stubEnv(variables: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** An empty cache, and no way to a model but those that the test sets up. */
export function offline() {
  const cache = workspace();
  stubEnv({ FLEETSTATE_CACHE_DIR: cache, HF_HUB_OFFLINE: "1", HF_TOKEN: undefined });
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]) {
    stubEnv({ [name]: undefined, [name.toLowerCase()]: undefined });
  }
  return cache;
}

export function specWith(collection: object = {}, parts: object = {}) {
  const memory = { notes: { writers: ["a", "b"], ...collection } };
  return { specVersion: 1, name: "test", agents: { a: {}, b: {}, c: {} }, memory, ...parts };
}

/** Lines of a collection's file. A string is a memory whose id is its text. */
export function lines(...records: (string | object)[]) {
  const filled = records.map((record: any) => (typeof record === "string" ? { text: record } : record));
  return filled.map((record) => `${JSON.stringify({ id: record.text, ...record })}\n`).join("");
}

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

export function memoryFleet(collection: object = {}, { parts = {}, files = {} as Files, network = true } = {}) {
  return opened(workspace({ "state-spec.json": specWith(collection, parts), ...files }), network);
}

export function opened(root: string, network = true) {
  const site = siteOf(loadSpec(join(root, "state-spec.json")), { network });
  const engine = new MemoryEngine(site);
  onTestFinished(() => engine.dispose());
  const act = (agent: string, work: (me: any) => unknown, runId = "r1"): Promise<any> =>
    openManifest(site.manifest, { root, runId, tools: { of: () => engineCaller(() => engine, { agent }) } })
      .agent(agent)
      .run(work);
  const recall = (query: string, options = {}, agent = "a") => engine.recall("notes", query, options, { agent });
  const texts = async (query: string, options = {}, agent = "a") =>
    (await recall(query, options, agent)).results.map(({ text }) => text);
  return { root, site, engine, act, recall, texts };
}

/** The command line without blocking, so that a server in this process can answer it. */
export function started(cwd: string, args: string[], command = [process.execPath, CLI]) {
  const child = spawn(command[0]!, [...command.slice(1), ...args], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  return { child, output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}
