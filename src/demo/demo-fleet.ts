import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { packagePath } from "../base/package-path.js";
import { Refusal } from "../base/refusal.js";
import type { LoadedSpec } from "../spec/spec-file.js";

export const DEMO_NAME = "blog-autopilot";
const ENTRY = join("agents", "orchestrator.ts");

/** Whether this is the example, as shipped or as the user has changed it. */
export function isDemo(loaded: LoadedSpec): boolean {
  return loaded.spec.name === DEMO_NAME && existsSync(join(dirname(loaded.file), ENTRY));
}

/** Lays out the example in `folder`. Files that are already there are kept. */
export function copyDemo(folder: string): void {
  cpSync(packagePath("dist", "demo", DEMO_NAME), folder, { recursive: true, force: false });
}

/** Runs the example's orchestrator on the Node that runs this code. Its accessors must have been generated. */
export async function runDemo(loaded: LoadedSpec, print: (line: string) => void, signal?: AbortSignal): Promise<void> {
  const loader = pathToFileURL(packagePath("dist", "demo", "register.js")).href;
  const child = spawn(process.execPath, ["--no-warnings", "--import", loader, ENTRY], {
    cwd: dirname(loaded.file),
    // On the desktop, the extension's Node is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1", FLEET_ROOT: loaded.root, FLEET_RUN_ID: undefined },
    stdio: ["ignore", "pipe", "pipe"],
  });
  signal?.addEventListener("abort", () => child.kill());

  let firstError: string | undefined;
  createInterface(child.stdout).on("line", print);
  createInterface(child.stderr).on("line", (line) => {
    if (/^[\w.]*Error\b/.test(line)) firstError ??= line;
    print(line);
  });
  const [code] = (await once(child, "close")) as [number | null];
  if (code !== 0 && !signal?.aborted)
    throw new Refusal(`The demo fleet stopped. ${firstError ?? `Its exit code was ${code}.`}`);
}
