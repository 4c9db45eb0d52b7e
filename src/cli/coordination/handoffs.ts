import { type Command, Option } from "commander";
import type { CommandDefinition } from "../command.js";

const handoffs: CommandDefinition = (program) =>
  program
    .command("handoffs")
    .description("list a run's handoffs, or show exactly what one's receiver was given")
    .argument("[id]", "a handoff's id, or its start")
    .addOption(new Option("--status <status>", "only these").choices(["waiting", "taken", "completed", "abandoned"]))
    .action(async (id: string | undefined, _options: object, command: Command) =>
      (await import("./handoffs-work.js")).showHandoffs(id, command.optsWithGlobals()),
    );

export const handoffCommands: CommandDefinition[] = [handoffs];
