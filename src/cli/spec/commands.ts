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

const drift: CommandDefinition = (program) =>
  program
    .command("drift")
    .description("compare the spec with the one last generated, and with the state and log on disk")
    .action(async (_options: object, command: Command) => {
      await (await import("./drift.js")).drift(command.optsWithGlobals<GlobalOptions>());
    });

export const specCommands: CommandDefinition[] = [validate, drift];
