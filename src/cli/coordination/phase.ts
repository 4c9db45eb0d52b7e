import type { Command } from "commander";
import type { CommandDefinition } from "../command.js";

const work = () => import("./phase-work.js");

const phase: CommandDefinition = (program) => {
  const group = program.command("phase").description("print the current phase, or change it as a person");
  group
    .command("show", { isDefault: true })
    .description("print the current phase, and the moves from it")
    .action(async (_options: object, command: Command) => (await work()).showPhase(command.optsWithGlobals()));
  group
    .command("to <phase>")
    .description("move to a phase that the spec allows")
    .option("--from <phase>", "only if this is still the phase")
    .option("--note <text>", "why")
    .action(async (to: string, _options: object, command: Command) =>
      (await work()).changePhase(to, command.optsWithGlobals()),
    );
};

export const phaseCommands: CommandDefinition[] = [phase];
