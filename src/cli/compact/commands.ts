import type { Command } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";

const compact: CommandDefinition = (program) =>
  program
    .command("compact")
    .description("apply the spec's retention: rotate and compress the log, and delete what has expired")
    .option("--dry-run", "say what would be done, and change nothing")
    .action(async (_options: object, command: Command) => {
      const { compactLog } = await import("./compact.js");
      await compactLog(command.optsWithGlobals<GlobalOptions & { dryRun?: boolean }>());
    });

export const compactCommands: CommandDefinition[] = [compact];
