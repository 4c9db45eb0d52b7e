import type { Command } from "commander";
import type { CommandDefinition } from "../command.js";

const load = () => import("./facts-work.js");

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
    .option("--all", "also those that were outvoted, superseded, overruled or retracted")
    .action(async (_options: object, command: Command) => (await load()).queryFacts(command.optsWithGlobals()));
  scoped(group.command("conflicts").description("list the open conflicts, with their candidates")).action(
    async (_options: object, command: Command) => (await load()).listConflicts(command.optsWithGlobals()),
  );
  scoped(group.command("gaps").description("list the subjects that lack a required predicate")).action(
    async (_options: object, command: Command) => (await load()).listGaps(command.optsWithGlobals()),
  );
  scoped(group.command("trail").description("list every assertion, retraction and settlement")).action(
    async (_options: object, command: Command) => (await load()).listTrail(command.optsWithGlobals()),
  );
  group
    .command("settle")
    .description("choose a conflict's value")
    .argument("<conflict>", "its id, from: fleetstate facts conflicts")
    .argument("<value>", "JSON, or else text")
    .option("--reason <text>", "why, for the trail")
    .action(async (conflict: string, value: string, _options: object, command: Command) =>
      (await load()).settle(conflict, value, command.optsWithGlobals()),
    );
  group
    .command("retract")
    .description("withdraw a fact")
    .argument("<fact>", "its id, from: fleetstate facts")
    .option("--reason <text>", "why, for the trail")
    .action(async (fact: string, _options: object, command: Command) =>
      (await load()).retract(fact, command.optsWithGlobals()),
    );
};

export const factCommands: CommandDefinition[] = [facts];
