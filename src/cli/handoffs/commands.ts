import { Option } from "commander";
import { type CommandDefinition, lazyAction } from "../command.js";

const load = () => import("./handoffs.js");

const handoffs: CommandDefinition = (program) =>
  program
    .command("handoffs")
    .description("list a run's handoffs, or show exactly what one's receiver was given")
    .argument("[id]", "a handoff's id, or its start")
    .addOption(new Option("--status <status>", "only these").choices(["waiting", "taken", "completed", "abandoned"]))
    .action(lazyAction(load, (work) => work.showHandoffs));

export const handoffCommands: CommandDefinition[] = [handoffs];
