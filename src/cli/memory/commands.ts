import { type Command, InvalidArgumentError } from "commander";
import type { CommandDefinition } from "../command.js";

const COLLECTION = ["<collection>", "a name under `memory` in the spec"] as const;
const AS = ["--as <agent>", "act as this agent, with its rights (default: as the operator)"] as const;

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function number(value: string): number {
  if (value.trim() === "" || !Number.isFinite(Number(value))) throw new InvalidArgumentError("It must be a number.");
  return Number(value);
}

function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(value);
}

function withFilters(command: Command): Command {
  return command
    .option("--agent <agent>", "only what this agent remembered")
    .option("--tag <tag>", "only memories with this tag; repeat it to require several", repeated)
    .option("--after <time>", "only memories from this time on")
    .option("--before <time>", "only memories before this time")
    .option(...AS)
    .addHelpText("after", "\nWith --run, only that run's memories. Without it, those of every run.");
}

const memory: CommandDefinition = (program) => {
  const group = program.command("memory").description("Add to, search and list what the fleet remembers across runs.");
  const reading = () => import("./reading.js");
  const writing = () => import("./writing.js");

  group
    .command("add")
    .description("Remember a text, and print its id. It needs no model.")
    .argument(...COLLECTION)
    .argument("<text>", "the memory, or - to read it from standard input")
    .option("--tag <tag>", "a tag; repeat it for several", repeated)
    .option("--importance <number>", "from 0 to 1 (default: 0.5)", number)
    .option("--supersedes <id>", "a memory that this one replaces; repeat it for several", repeated)
    .option(...AS)
    .action(async (collection: string, text: string, _options, command: Command) =>
      (await writing()).add(collection, text, command),
    );

  withFilters(group.command("search"))
    .description("Find memories by meaning and by keywords, best first. The first search downloads the model.")
    .argument(...COLLECTION)
    .argument("<query>", "what to look for, in any words")
    .option("-n, --limit <count>", "the most results (default: 5)", count)
    .option("--max-tokens <count>", "the most that their texts may take together", count)
    .action(async (collection: string, query: string, _options, command: Command) =>
      (await reading()).search(collection, query, command),
    );

  withFilters(group.command("list"))
    .description("List a collection's memories, newest first, or else the collections.")
    .argument("[collection]", COLLECTION[1])
    .option("-n, --limit <count>", "the most to list (default: 50)", count)
    .option("--offset <count>", "how many to skip", count)
    .action(async (collection: string | undefined, _options, command: Command) =>
      (await reading()).list(collection, command),
    );

  group
    .command("forget")
    .description("Keep a memory from being recalled again.")
    .argument(...COLLECTION)
    .argument("<id>", "as add, search and list print it")
    .option(...AS)
    .action(async (collection: string, id: string, _options, command: Command) =>
      (await writing()).forget(collection, id, command),
    );

  group
    .command("index")
    .description("Fetch the model and embed what is new now, so that no recall has to wait for it.")
    .argument("[collection]", `${COLLECTION[1]} (default: all)`)
    .action(async (collection: string | undefined, _options, command: Command) =>
      (await reading()).index(collection, command),
    );
};

export const memoryCommands: CommandDefinition[] = [memory];
