import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { messageOf } from "../../src/base/refusal.js";
import { findProgram, toolPath } from "../programs.js";
import { askedVersion } from "./version.js";

/** Desktop VS Code, downloaded once. There is none without a display or a route to its download, or with FLEETSTATE_HEADLESS set. */
export async function desktopVsCode(): Promise<string | undefined> {
  const hasDisplay = process.platform !== "linux" || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
  if (!hasDisplay || process.env.FLEETSTATE_HEADLESS) return undefined;
  const named = findProgram("FLEETSTATE_VSCODE", []);
  const version = askedVersion();
  try {
    return named ?? (await downloadAndUnzipVSCode({ version, cachePath: toolPath("vscode") }));
  } catch (error) {
    console.log(`Desktop VS Code is not available (${messageOf(error)}), so code-server is used.`);
    return undefined;
  }
}

export async function installOnDesktop(executable: string, profile: readonly string[], vsix: string): Promise<void> {
  // On Windows the command line is a .cmd file, which only a shell runs.
  const shell = process.platform === "win32";
  const words = [
    resolveCliPathFromVSCodeExecutablePath(executable),
    ...profile,
    "--install-extension",
    vsix,
    "--force",
  ];
  const [program = "", ...args] = words.map((word) => (shell ? `"${word}"` : word));
  await promisify(execFile)(program, args, { shell, env: desktopEnvironment() });
}

/** A terminal inside VS Code passes on variables that would make the new one start as Node, or join the old one. */
export function desktopEnvironment(extra: NodeJS.ProcessEnv = {}): Record<string, string> {
  const entries = Object.entries({ ...process.env, ...extra });
  return Object.fromEntries(
    entries.flatMap(([name, value]) =>
      value === undefined || /^(ELECTRON|VSCODE)_/.test(name) ? [] : [[name, value]],
    ),
  );
}
