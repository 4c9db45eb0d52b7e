// Opens real VS Code with the packaged extension on the example fleet, or on the folder given as an argument.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { messageOf } from "../src/base/refusal.js";
import { PLAYGROUND } from "./playground.js";
import { runScript, toolPath } from "./programs.js";
import { ensurePython } from "./python.js";
import { startCodeServer } from "./vscode/code-server.js";
import { desktopEnvironment, desktopVsCode, installOnDesktop } from "./vscode/desktop.js";
import { profileArguments } from "./vscode/profile.js";
import { VSIX } from "./vscode/window.js";

const [argument] = process.argv.slice(2);
const folder = argument ? resolve(process.env.INIT_CWD ?? ".", argument) : PLAYGROUND;
const home = toolPath("playground", "profile");
/** The example is ours, and anything else is the user's to vouch for. */
const askForTrust = folder !== PLAYGROUND;
const settings = { "workbench.startupEditor": "readme" };

async function openOnDesktop(executable: string): Promise<void> {
  const profile = profileArguments(home, settings);
  await installOnDesktop(executable, profile, VSIX);
  const flags = askForTrust ? [] : ["--disable-workspace-trust"];
  // The download's sandbox helper is not setuid, and Linux will not start Electron's sandbox without that.
  if (process.platform === "linux") flags.push("--no-sandbox");
  console.log(`Opening VS Code on ${folder}`);
  spawn(executable, [...profile, ...flags, folder], { env: desktopEnvironment(), stdio: "ignore" });
}

async function serve(): Promise<void> {
  const password = randomBytes(12).toString("base64url");
  const port = Number(process.env.PORT ?? 0);
  const server = await startCodeServer({ home, vsix: VSIX, password, port, settings, askForTrust });
  console.log(`\nVS Code is running. Open it in a browser, and press Ctrl+C here to stop it.\n`);
  console.log(`  Address:  ${server.urlOf(folder)}\n  Password: ${password}\n`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => void server.stop());
}

try {
  runScript("package");
  // With this the example's editor runs in Python. Without it, it runs in TypeScript.
  const python = process.env.FLEET_PYTHON ?? (await ensurePython().catch(() => undefined));
  if (python) process.env.FLEET_PYTHON = python;
  const executable = await desktopVsCode();
  await (executable ? openOnDesktop(executable) : serve());
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
