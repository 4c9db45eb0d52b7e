import type { Command } from "commander";
import type { CommandDefinition } from "../command.js";

const init: CommandDefinition = (program) =>
  program
    .command("init")
    .description("write a new spec, and with a template small agents that run")
    .argument("[dir]", "the folder to write in", ".")
    .option("--template <name>", "empty, pipeline, supervisor or research-team", "empty")
    .action(async (folder: string, _options: object, command: Command) => {
      (await import("./init.js")).init(folder, command);
    });

export const designCommands: CommandDefinition[] = [init];
