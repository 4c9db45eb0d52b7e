import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

/** A copy of one of the fleets in `fixtures`, with its accessors generated and its TypeScript agents built. */
export async function exampleFleet(name: string) {
  const folder = workspace();
  cpSync(join(import.meta.dirname, "fixtures", name), folder, { recursive: true });
  expect(fleetstate(folder, ["generate"])).toMatchObject({ status: 0 });
  buildSync({
    entryPoints: readdirSync(folder).flatMap((file) => (file.endsWith(".ts") ? join(folder, file) : [])),
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    platform: "node",
    nodePaths: [packagePath("node_modules")],
  });
  const python = await ensurePython();

  /** Starts an agent. The test and the agent keep in step by lines on its standard input and output. */
  function launch(file: string, ...args: string[]) {
    const command = file.endsWith(".py") ? [python, "-u", file] : [process.execPath, file.replace(/\.ts$/, ".mjs")];
    const child = spawn(command[0]!, [...command.slice(1), ...args], {
      cwd: folder,
      env: { ...process.env, PYTHON: python },
    });
    onTestFinished(() => void child.kill());
    let errors = "";
    child.stderr.on("data", (chunk) => (errors += chunk));
    const closed = once(child, "close");
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    return {
      nextLine: async () => (await lines.next()).value ?? (await closed, errors),
      proceed: () => child.stdin.end("\n"),
      ended: async () => ({ code: (await closed)[0], errors }),
    };
  }

  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const json = (file: string) => JSON.parse(read(file));
  const events = (type: string): any[] =>
    [...new Set(read("events.jsonl").split("\n").filter(Boolean))]
      .map((line) => JSON.parse(line))
      .filter((event) => event.event_type === type);
  return { folder, launch, read, json, events };
}

export const CLEAN_EXIT = { code: 0, errors: "" };
