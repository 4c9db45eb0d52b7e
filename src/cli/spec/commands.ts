import type { Command } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";
import { reportFindings, shortPath } from "../output.js";

const validate: CommandDefinition = (program) =>
  program
    .command("validate")
    .description("check the spec, and report each finding at its line")
    .action(async (_options: object, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions>();
      const { specOf } = await import("../spec-of.js");
      const { file, findings } = specOf(options);
      reportFindings(findings, options.json, `${shortPath(file)} is valid.`);
    });

export const specCommands: CommandDefinition[] = [validate];
