#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { packagePath } from "../base/package-path.js";
import { codeOf, messageOf } from "../base/refusal.js";
import { compactCommands } from "./compact/commands.js";
import { factCommands } from "./coordination/facts.js";
import { handoffCommands } from "./coordination/handoffs.js";
import { phaseCommands } from "./coordination/phase.js";
import { taskCommands } from "./coordination/tasks.js";
import { designCommands } from "./design/commands.js";
import { generateCommands } from "./generate/commands.js";
import { historyCommands } from "./history/commands.js";
import { lockCommands } from "./locks/commands.js";
import { logCommands } from "./log/commands.js";
import { mcpCommands } from "./mcp/commands.js";
import { memoryCommands } from "./memory/commands.js";
import { printError } from "./output.js";
import { pastCommands } from "./past/commands.js";
import { specCommands } from "./spec/commands.js";

const WRONG_USAGE = 2;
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
  .addHelpText("after", "\nTo start a fleet: fleetstate init --template pipeline\nTo look at one:   fleetstate check FOLDER")
  .showHelpAfterError("Run with --help to see the usage.")
  .exitOverride();

const groups = [
  designCommands,
  specCommands,
  generateCommands,
  logCommands,
  historyCommands,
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
for (const define of groups.flat()) define(program);

process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    printError(messageOf(error));
    process.exitCode = 1;
  }
}
