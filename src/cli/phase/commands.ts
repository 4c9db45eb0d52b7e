import { type CommandDefinition, lazyAction } from "../command.js";

const load = () => import("./phase.js");

const phase: CommandDefinition = (program) => {
  const group = program.command("phase").description("print the current phase, or change it as a person");
  group
    .command("show", { isDefault: true })
    .description("print the current phase, and the moves from it")
    .action(lazyAction(load, (work) => work.showPhase));
  group
    .command("to <phase>")
    .description("move to a phase that the spec allows")
    .option("--from <phase>", "only if this is still the phase")
    .option("--note <text>", "why")
    .action(lazyAction(load, (work) => work.changePhase));
};

export const phaseCommands: CommandDefinition[] = [phase];
