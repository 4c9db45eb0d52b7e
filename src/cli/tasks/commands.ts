import { type CommandDefinition, lazyAction } from "../command.js";
import { json, number, repeated } from "../option-values.js";

const load = () => import("./tasks.js");

const tasks: CommandDefinition = (program) => {
  const group = program.command("tasks").description("list the task board, or change it as a person");
  group
    .command("list", { isDefault: true })
    .description("list the tasks, in the order in which they were added")
    .option("--status <status>", "only those in this status; may be repeated", repeated)
    .option("--assignee <agent>", "only this agent's")
    .option("--ready", "only those that can be claimed now")
    .action(lazyAction(load, (work) => work.listTasks));
  group
    .command("show <id>")
    .description("print all that is known of one task")
    .action(lazyAction(load, (work) => work.showTask));
  group
    .command("add <id> <description>")
    .description("add a task")
    .option("--depends-on <id>", "a task that must be done first; may be repeated", repeated)
    .option("--priority <number>", "higher is claimed first (default: 0)", number)
    .option("--input <json>", "the task's input", json)
    .action(lazyAction(load, (work) => work.addTask));
  for (const [action, description] of [
    ["release", "take a task from its assignee, and return it to the board"],
    ["retry", "put a failed task back on the board"],
  ] as const) {
    group
      .command(`${action} <id>`)
      .description(description)
      .option("--note <text>", "why")
      .action(lazyAction(load, (work) => work.returnTask.bind(null, action)));
  }
  group
    .command("move <id> <status>")
    .description("move a task to a status that the spec allows")
    .option("--note <text>", "why")
    .option("--result <json>", "the task's result", json)
    .action(lazyAction(load, (work) => work.moveTask));
};

export const taskCommands: CommandDefinition[] = [tasks];
