import type { Command } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";
import { mapOption } from "../log/map-option.js";
import { PIECE, POINT } from "../past/commands.js";

const PATH = "a log or a folder, which needs no spec (default: the fleet's)";

const check: CommandDefinition = (program) =>
  program
    .command("check")
    .description("diagnose what the fleet did: partial reads, lost updates, dead agents and more")
    .argument("[path]", PATH)
    .addOption(mapOption())
    .action(async (path: string | undefined, _options: object, command: Command) => {
      const { printCheck } = await import("./check.js");
      await printCheck(path, command.optsWithGlobals<GlobalOptions>());
    });

const why: CommandDefinition = (program) =>
  program
    .command("why")
    .description("show the chain of reads and writes behind a value, and its first suspect step")
    .argument("<piece>", PIECE)
    .argument("[path]", PATH)
    .option("--at <point>", `${POINT} (default: its last write, in --run if given)`)
    .addOption(mapOption())
    .action(async (piece: string, path: string | undefined, _options: object, command: Command) => {
      const { printWhy } = await import("./why.js");
      await printWhy(piece, path, command);
    });

export const diagnosisCommands: CommandDefinition[] = [check, why];
