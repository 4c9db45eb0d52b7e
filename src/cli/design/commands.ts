import type { Command } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";

const init: CommandDefinition = (program) =>
  program
    .command("init")
    .description("write a new spec; a template adds small agents that run")
    .argument("[dir]", "the folder to write in", ".")
    .option("--template <name>", "empty, pipeline, supervisor or research-team", "empty")
    .action(async (folder: string, _options: object, command: Command) => {
      (await import("./init.js")).init(folder, command);
    });

const infer: CommandDefinition = (program) =>
  program
    .command("infer")
    .description("print a spec drafted from the files and log of an existing fleet")
    .argument("[dir]", "the fleet's folder (default: the current one)")
    .action(async (folder: string | undefined, _options: object, command: Command) => {
      await (await import("./infer.js")).infer(folder, command.optsWithGlobals<GlobalOptions>());
    });

export const designCommands: CommandDefinition[] = [init, infer];
