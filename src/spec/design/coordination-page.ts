import { countOf } from "../../base/quantities.js";
import type { Guarded } from "../access.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { phaseFlow, routeFlow, statusFlow } from "./flows.js";
import { type Block, mermaidBlock, names, plain, section, table } from "./markdown.js";
import { mermaidOfFlow } from "./mermaid.js";
import { schemaTable, typeText } from "./schema-table.js";

type On<Name extends keyof Spec> = NonNullable<Spec[Name]>;

/** The design page's chapters for the sections that are on. */
export function coordinationBlocks({ tasks, knowledge, phases, handoffs }: Spec): Block[] {
  return [
    ...section("Task board", tasks ? taskBlocks(tasks) : []),
    ...section("Knowledge graph", knowledge ? knowledgeBlocks(knowledge) : []),
    ...section("Phases", phases ? phaseBlocks(phases) : []),
    ...section("Handoffs", handoffs ? handoffBlocks(handoffs) : []),
  ];
}

function taskBlocks(tasks: On<"tasks">): Block[] {
  const { description, statuses, maxAttempts, input, result } = tasks;
  return [
    plain(description),
    accessTable(tasks, { Lifetime: tasks.lifetime, "Attempts at most": String(maxAttempts ?? "no limit") }),
    mermaidBlock(mermaidOfFlow(statusFlow(tasks))),
    table(
      ["Status", "Kind", "Meaning", "May move to"],
      Object.entries(statuses).map(([name, { kind, description, next }]) => [name, kind, description, next.join(", ")]),
    ),
    ...(input === undefined ? [] : ["### A task's input", schemaTable(input)]),
    ...(result === undefined ? [] : ["### A task's result", schemaTable(result)]),
  ];
}

function knowledgeBlocks(knowledge: On<"knowledge">): Block[] {
  const rows = Object.entries(knowledge.predicates).map(([name, predicate]) => {
    const { description, values, schema, required, requiredOf } = predicate;
    const marker = requiredOf && [requiredOf.predicate, JSON.stringify(requiredOf.object)].join(" ").trim();
    return [
      name,
      description,
      values,
      schema === undefined ? "Anything" : typeText(schema),
      values === "one" ? settlingText(knowledge, predicate) : "",
      marker ? `those with ${marker}` : required ? "every subject" : "",
    ];
  });
  return [
    accessTable(knowledge, {
      File: knowledge.file,
      "Other predicates": knowledge.onlyDeclared ? "refused" : "allowed",
    }),
    table(["Predicate", "Meaning", "Values", "Type", "Settled by", "Required of"], rows),
  ];
}

/** Who or what ends a predicate's conflicts. */
export function settlingText(knowledge: On<"knowledge">, predicate: On<"knowledge">["predicates"][string]): string {
  const { settle = knowledge.settle, arbiter = knowledge.arbiter } = predicate;
  return {
    "last-write": "the last write",
    majority: `a majority, and on a tie ${arbiter ?? "a person"}`,
    arbiter: arbiter ?? "an arbiter",
    person: "a person",
  }[settle];
}

function phaseBlocks(phases: On<"phases">): Block[] {
  const movesText = (next: Record<string, string[]>): string =>
    Object.entries(next)
      .map(([to, by]) => (by.includes(EVERY_AGENT) ? to : `${to} (by ${by.join(", ") || "a person"})`))
      .join(", ");
  return [
    plain(phases.description),
    accessTable(phases, { Lifetime: phases.lifetime }),
    mermaidBlock(mermaidOfFlow(phaseFlow(phases))),
    table(
      ["Phase", "Meaning", "May move to"],
      Object.entries(phases.states).map(([name, { description, next }]) => [name, description, movesText(next)]),
    ),
  ];
}

function handoffBlocks(handoffs: On<"handoffs">): Block[] {
  const { routes, tokenBudget, maxRounds, maxDeliveries, lifetime } = handoffs;
  return [
    mermaidBlock(mermaidOfFlow(routeFlow(handoffs))),
    table(
      ["From", "To"],
      routes.map(({ from, to }) => [names(from), names(to)]),
    ),
    table(
      ["Budget", "Rounds at most", "Deliveries at most", "Lifetime", "Private pieces"],
      [
        [
          countOf(tokenBudget, "token"),
          `${maxRounds}`,
          `${maxDeliveries}`,
          lifetime,
          handoffs.private.join(", ") || "none",
        ],
      ],
    ),
  ];
}

function accessTable({ writers, readers }: Guarded, more: Record<string, string>): Block {
  return table(
    ["Writers", "Readers", ...Object.keys(more)],
    [[names(writers), names(readers), ...Object.values(more)]],
  );
}
