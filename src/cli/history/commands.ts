import { type Command, InvalidArgumentError } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";

const check: CommandDefinition = (program) =>
  program
    .command("check")
    .description("diagnose what the fleet did: partial reads, lost updates, dead agents and more")
    .argument("[path]", "a log or a folder, which needs no spec (default: the fleet's)")
    .action(async (path: string | undefined, _options: object, command: Command) => {
      const { printCheck } = await import("./check.js");
      await printCheck(path, command.optsWithGlobals<GlobalOptions>());
    });

const why: CommandDefinition = (program) =>
  program
    .command("why")
    .description("show the chain of reads and writes behind a value, and its first suspect step")
    .argument("<piece>", "a piece's name, or a state file")
    .argument("[path]", "a log or a folder, which needs no spec (default: the fleet's)")
    .option("--at <rev>", "this revision (default: the last, or with --run the last in that run)", revision)
    .action(async (piece: string, path: string | undefined, _options: object, command: Command) => {
      const { printWhy } = await import("./why.js");
      await printWhy(piece, path, command.optsWithGlobals<GlobalOptions & { at?: number }>());
    });

function revision(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("A revision is a whole number.");
  return Number(text);
}

export const historyCommands: CommandDefinition[] = [check, why];
