import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packagePath } from "../base/package-path.js";
import { visibleLines } from "../base/visible-text.js";
import { compactCommands } from "./compact/commands.js";
import { factCommands } from "./facts/commands.js";
import { handoffCommands } from "./handoffs/commands.js";
import { phaseCommands } from "./phase/commands.js";
import { taskCommands } from "./tasks/commands.js";
import { designCommands } from "./design/commands.js";
import { generateCommands } from "./generate/commands.js";
import { diagnosisCommands } from "./diagnosis/commands.js";
import { lockCommands } from "./locks/commands.js";
import { logCommands } from "./log/commands.js";
import { mcpCommands } from "./mcp/commands.js";
import { memoryCommands } from "./memory/commands.js";
import { pastCommands } from "./past/commands.js";
import { specCommands } from "./spec/commands.js";

const groups = [
  designCommands,
  specCommands,
  generateCommands,
  logCommands,
  diagnosisCommands,
  pastCommands,
  taskCommands,
  factCommands,
  phaseCommands,
  handoffCommands,
  memoryCommands,
  lockCommands,
  compactCommands,
  mcpCommands,
];

/** Every command and option. Wrong usage and --help throw a CommanderError rather than exit. */
export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  const program = new Command("fleetstate")
    .description("Design, generate and debug the files that a fleet of agents shares.")
    .version(version)
    .option("--spec <file>", "the spec to use (default: the nearest one)")
    .option("--root <folder>", "the state folder (default: FLEET_ROOT, else the spec's)")
    .option("--run <id>", "the run (default: FLEET_RUN_ID, else the current one)")
    .option("--name <name>", "the file's name, for a piece that is a collection")
    .option("--json", "print JSON alone on standard output")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      "after",
      "\nTo start a fleet: fleetstate init --template pipeline\nTo look at one:   fleetstate check FOLDER",
    )
    .configureOutput({ outputError: (text, write) => write(visibleLines(text)) })
    .showHelpAfterError("Run with --help to see the usage.")
    .exitOverride();

  for (const define of groups.flat()) define(program);
  return program;
}
