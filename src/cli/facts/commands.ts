import type { Command } from "commander";
import { type CommandDefinition, lazyAction } from "../command.js";
import { number } from "../option-values.js";

const load = () => import("./facts.js");

function scoped(command: Command): Command {
  return command
    .option("--subject <subject>", "only this subject")
    .option("--predicate <predicate>", "only this predicate");
}

const facts: CommandDefinition = (program) => {
  const group = program.command("facts").description("query the knowledge graph, and settle its conflicts");
  scoped(group.command("query", { isDefault: true }).description("list the facts that match"))
    .option("--object <value>", "only this object: JSON, or else text")
    .option("--agent <agent>", "only those that this agent asserted")
    .option("--source <source>", "only those from this source")
    .option("--min-confidence <number>", "only those held with at least this confidence, from 0 to 1", number)
    .option("--all", "also those that were outvoted, superseded, overruled or retracted")
    .action(lazyAction(load, (work) => work.queryFacts));
  scoped(group.command("conflicts").description("list the open conflicts, with their candidates")).action(
    lazyAction(load, (work) => work.listConflicts),
  );
  scoped(group.command("gaps").description("list the subjects that lack a required predicate")).action(
    lazyAction(load, (work) => work.listGaps),
  );
  scoped(group.command("trail").description("list every assertion, retraction and settlement")).action(
    lazyAction(load, (work) => work.listTrail),
  );
  group
    .command("settle")
    .description("choose a conflict's value")
    .argument("<conflict>", "its id, from: fleetstate facts conflicts")
    .argument("<value>", "JSON, or else text")
    .option("--reason <text>", "why, for the trail")
    .action(lazyAction(load, (work) => work.settle));
  group
    .command("retract")
    .description("withdraw a fact")
    .argument("<fact>", "its id, from: fleetstate facts")
    .option("--reason <text>", "why, for the trail")
    .action(lazyAction(load, (work) => work.retract));
};

export const factCommands: CommandDefinition[] = [facts];
