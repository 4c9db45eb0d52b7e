import type { Command } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";

const generate: CommandDefinition = (program) => {
  program
    .command("generate")
    .description("write the typed accessors that the spec asks for")
    .option("--check", "write nothing, and fail if they are out of date")
    .addHelpText("after", "\nThe TypeScript accessors import zod 4, and the Python ones pydantic 2.")
    .action(async (_options, command: Command) => {
      const { generate } = await import("./generate.js");
      await generate(command.optsWithGlobals<GlobalOptions & { check?: boolean }>());
    });
};

export const generateCommands: CommandDefinition[] = [generate];
