import type { Command } from "commander";
import type { CommandDefinition } from "../command.js";

const PATH = "logs, or folders that hold them, merged by time (default: the fleet's log)";
const MAP = [
  "--map <role=path>",
  "where a field is, such as agent=meta.who; the roles are time, agent, run, type and payload",
  (value: string, earlier: string[] = []) => [...earlier, value],
] as const;

const QUERY_HELP = `
A query's terms are all required:
  agent:writer  type:failed,completed  run:night-*  -type:state_read  is:failure
  payload.tokens.in>500  after:2026-03-01T03:00Z  before:2026-03-02  timeout  "rate limit"`;

const events: CommandDefinition = (program) => {
  program
    .command("events")
    .description("Print a log's events. With --json: the records as written, one a line.")
    .argument("[path...]", PATH)
    .option("-q, --query <query>", "only the events that match")
    .option("-c, --count", "print just their number")
    .option("-f, --follow", "go on printing events as they are written")
    .option(...MAP)
    .addHelpText("after", QUERY_HELP)
    .action(async (paths: string[], _options, command: Command) => {
      const { runEvents } = await import("./events.js");
      await runEvents(paths, command);
    });
};

const stats: CommandDefinition = (program) => {
  program
    .command("stats")
    .description("Count a log's events, agents, runs and types.")
    .argument("[path...]", PATH)
    .option(...MAP)
    .action(async (paths: string[], _options, command: Command) => {
      const { runStats } = await import("./stats.js");
      await runStats(paths, command);
    });
};

export const logCommands: CommandDefinition[] = [events, stats];
