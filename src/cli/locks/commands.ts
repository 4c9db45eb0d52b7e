import type { Command } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";

const locks: CommandDefinition = (program) =>
  program
    .command("locks")
    .description("list the locks, with their holders, ages and whether the holders live")
    .option("--break <file>", "break the lock on this file, fencing a holder that uses the accessors")
    .action(async (_options: object, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions & { break?: string }>();
      if (options.break === "") command.error("error: --break needs the path of a locked file");
      const { breakLocksOn, listLocks } = await import("./locks.js");
      await (options.break === undefined ? listLocks(options) : breakLocksOn(options.break, options));
    });

export const lockCommands: CommandDefinition[] = [locks];
