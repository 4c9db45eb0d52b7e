import type { Command } from "commander";
import { type CommandDefinition, lazyAction } from "../command.js";
import { number, repeated, wholeNumber } from "../option-values.js";

const COLLECTION = ["<collection>", "a name under `memory` in the spec"] as const;
const AS = ["--as <agent>", "act as this agent, with its rights (default: as the operator)"] as const;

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
  const group = program.command("memory").description("add to, search and list what the fleet remembers across runs");
  const reading = () => import("./reading.js");
  const writing = () => import("./writing.js");

  group
    .command("add")
    .description("remember a text, which needs no model, and print its id")
    .argument(...COLLECTION)
    .argument("<text>", "the memory, or - to read it from standard input")
    .option("--tag <tag>", "a tag; repeat it for several", repeated)
    .option("--importance <number>", "from 0 to 1 (default: 0.5)", number)
    .option("--supersedes <id>", "a memory that this one replaces; repeat it for several", repeated)
    .option(...AS)
    .action(lazyAction(writing, (work) => work.add));

  withFilters(group.command("search"))
    .description("find memories by meaning and by keywords, best first; the first search downloads the model")
    .argument(...COLLECTION)
    .argument("<query>", "what to look for, in any words")
    .option("-n, --limit <count>", "the most results (default: 5)", wholeNumber)
    .option("--max-tokens <count>", "the most that their texts may take together", wholeNumber)
    .action(async (collection: string, query: string, _options, command: Command) =>
      (await reading()).search(collection, query, command),
    );

  withFilters(group.command("list"))
    .description("list a collection's memories, newest first, or else the collections")
    .argument("[collection]", COLLECTION[1])
    .option("-n, --limit <count>", "the most to list (default: 50)", wholeNumber)
    .option("--offset <count>", "how many to skip", wholeNumber)
    .action(async (collection: string | undefined, _options, command: Command) =>
      (await reading()).list(collection, command),
    );

  group
    .command("forget")
    .description("keep a memory from being recalled again; its text stays in the collection's file")
    .argument(...COLLECTION)
    .argument("<id>", "as add, search and list print it")
    .option(...AS)
    .action(lazyAction(writing, (work) => work.forget));

  group
    .command("index")
    .description("fetch the model and embed what is new now, so that no recall has to wait for it")
    .argument("[collection]", `${COLLECTION[1]} (default: all)`)
    .action(async (collection: string | undefined, _options, command: Command) =>
      (await reading()).index(collection, command),
    );
};

export const memoryCommands: CommandDefinition[] = [memory];
