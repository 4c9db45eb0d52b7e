import { type Command, Option } from "commander";
import type { CommandDefinition } from "../command.js";
import { mapOption } from "./map-option.js";

const PATH = "logs, or folders that hold them, merged by time (default: the fleet's log)";
const QUERY_HELP = `
A query's terms are all required:
  agent:writer  type:failed,completed  run:night-*  -type:state_read  is:failure
  payload.tokens.in>500  after:2026-03-01T03:00Z  before:2026-03-02  timeout  "rate limit"`;

const events: CommandDefinition = (program) => {
  program
    .command("events")
    .description("print a log's events; with --json, the records as written, one a line")
    .argument("[path...]", PATH)
    .option("-q, --query <query>", "only the events that match")
    .addOption(new Option("-c, --count", "print just their number").conflicts("follow"))
    .option("-f, --follow", "go on printing events as they are written")
    .addOption(mapOption())
    .addHelpText("after", QUERY_HELP)
    .action(async (paths: string[], _options, command: Command) => {
      const { runEvents } = await import("./events.js");
      await runEvents(paths, command);
    });
};

const stats: CommandDefinition = (program) => {
  program
    .command("stats")
    .description("count a log's events, agents, runs and types")
    .argument("[path...]", PATH)
    .addOption(mapOption())
    .action(async (paths: string[], _options, command: Command) => {
      const { runStats } = await import("./stats.js");
      await runStats(paths, command);
    });
};

export const logCommands: CommandDefinition[] = [events, stats];
