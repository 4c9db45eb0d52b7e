import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { MemoryUnavailableError } from "./errors.js";

const SCRIPT = /\.[cm]?js$/i;
const BATCH_FILE = /\.(cmd|bat)$/i;

export interface CliCommand {
  /** The file that was found. */
  file: string;
  program: string;
  args: string[];
  env: Record<string, string>;
  windowsVerbatimArguments: boolean;
}

/** How to run `fleetstate` with these arguments: the one at FLEETSTATE_BIN, else the one on PATH. */
export function cliCommand(args: readonly string[]): CliCommand {
  const file = findCli();
  const plain = { file, program: file, args: [...args], env: {}, windowsVerbatimArguments: false };
  if (SCRIPT.test(file)) {
    return { ...plain, program: process.execPath, args: [file, ...args], env: { ELECTRON_RUN_AS_NODE: "1" } };
  }
  if (process.platform !== "win32" || !BATCH_FILE.test(file)) return plain;
  // No quoting is safe through cmd.exe and a batch file's `%*`, so the path goes in a variable and odd characters go.
  const words = args.map((word) => word.replace(/[^\w.-]/g, "_")).join(" ");
  return {
    file,
    program: process.env["COMSPEC"] ?? "cmd.exe",
    args: ["/d", "/s", "/c", `""%FLEETSTATE_BIN%" ${words}"`],
    env: { FLEETSTATE_BIN: file },
    windowsVerbatimArguments: true,
  };
}

function findCli(): string {
  const named = process.env["FLEETSTATE_BIN"];
  const places = [
    ...(named ? [resolve(named)] : []),
    ...(named && basename(named) === named ? onPath(named) : []),
    ...onPath("fleetstate"),
  ];
  const found = places.flatMap(withEndings).find(canRun);
  if (found !== undefined) return found;
  const variable = named ? `FLEETSTATE_BIN names ${named}, which cannot be run` : "FLEETSTATE_BIN is not set";
  throw new MemoryUnavailableError(
    `Recall needs the fleetstate command, but ${variable}, and there is none on PATH. ` +
      "Install the fleetstate package, or set FLEETSTATE_BIN to its dist/cli.js.",
  );
}

function onPath(name: string): string[] {
  const folders = (process.env["PATH"] ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(join(folder.replace(/^"(.*)"$/, "$1"), name)));
}

/** On Windows, the file with no ending that npm also installs is a shell script. */
function withEndings(path: string): string[] {
  if (process.platform !== "win32" || /\.(exe|cmd|bat|[cm]?js)$/i.test(path)) return [path];
  return [".exe", ".cmd", ".bat"].map((ending) => path + ending);
}

function canRun(file: string): boolean {
  try {
    if (!SCRIPT.test(file)) accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
