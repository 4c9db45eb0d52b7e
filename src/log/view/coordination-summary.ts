import { countOf } from "../../base/quantities.js";
import { type JsonObject, textOf } from "../records/parse-json.js";

/** Values that are no text are shown as JSON, and those that are absent or null are left out. */
type Words = Record<string, string | undefined>;

interface Summary {
  /** An event without these is a fleet's own, under the same name. */
  needs: string[];
  parts(words: Words, payload: JsonObject): (string | false | undefined)[];
}

const SHORT_ID = 8;

const shortId = (id = ""): string => id.slice(0, SHORT_ID);
const listOf = (value: unknown): string[] => (Array.isArray(value) ? value.map(textOf) : []);

const fact: Summary = {
  needs: ["id", "subject", "predicate"],
  parts: ({ subject, predicate, disputed }, payload) => [
    `${subject} · ${predicate}${"object" in payload ? ` = ${JSON.stringify(payload.object)}` : ""}`,
    disputed && "disputed",
  ],
};

const handoff: Summary = {
  needs: ["id", "from", "to"],
  parts: ({ id, from, to, task, tokens, delivery = "1" }) => [
    `${from} → ${to}`,
    task,
    tokens && `${tokens} tokens`,
    delivery !== "1" && `delivery ${delivery}`,
    shortId(id),
  ],
};

const memory: Summary = {
  needs: ["collection", "id"],
  parts: ({ collection, id }, { supersedes }) => [
    collection,
    shortId(id),
    listOf(supersedes).length > 0 && `replaces ${listOf(supersedes).map(shortId).join(", ")}`,
  ],
};

const SUMMARIES = new Map<string | undefined, Summary>(
  Object.entries<Summary>({
    task_added: {
      needs: ["task", "to", "description"],
      parts: ({ task, description, priority = "0" }, { dependsOn }) => [
        `${task}: ${description}`,
        priority !== "0" && `priority ${priority}`,
        listOf(dependsOn).length > 0 && `after ${listOf(dependsOn).join(", ")}`,
      ],
    },
    task_moved: {
      needs: ["task", "from", "to", "reason"],
      parts: ({ task, from, to, reason, assignee, attempt, note }) => [
        `${task}: ${from === to ? to : `${from} → ${to}`}`,
        reason === "expired" && assignee ? `${assignee}'s lease expired` : reason !== to && reason !== "set" && reason,
        Number(attempt) > 1 && `attempt ${attempt}`,
        note,
      ],
    },
    task_progressed: {
      needs: ["task"],
      parts: ({ task, note }, { progress }) => [
        typeof progress === "number" ? `${task}: ${Math.round(progress * 100)}%` : task,
        note,
      ],
    },
    phase_changed: { needs: ["from", "to"], parts: ({ from, to, note }) => [`${from} → ${to}`, note] },
    fact_asserted: fact,
    fact_retracted: fact,
    conflict_settled: fact,
    handoff,
    handoff_received: handoff,
    handoff_completed: handoff,
    handoff_released: handoff,
    handoff_abandoned: handoff,
    memory_remembered: memory,
    memory_forgotten: memory,
    memory_recalled: {
      needs: ["collection", "mode"],
      parts: ({ collection, mode }, { ids }) => [
        collection,
        countOf(listOf(ids).length, "result"),
        mode === "keywords" && "by keywords alone",
      ],
    },
  }),
);

/** What an event of the task board, knowledge, phases, handoffs or memory says. */
export function coordinationSummary(type: string | undefined, payload: JsonObject): string | undefined {
  const summary = SUMMARIES.get(type);
  if (!summary?.needs.every((key) => typeof payload[key] === "string")) return undefined;
  const present = Object.entries(payload).filter(([, value]) => value !== null);
  const words = Object.fromEntries(present.map(([key, value]) => [key, textOf(value)]));
  return summary.parts(words, payload).filter(Boolean).join(" · ");
}
