import { EVERY_AGENT, type Spec } from "../definition.js";
import { agentLabel } from "./diagram.js";

/** Statuses, phases or agents, with the moves or routes between them. */
export interface Flow {
  nodes: { name: string; isInitial: boolean; isFinal: boolean }[];
  /** Each joins two of the nodes. One that only some may take says who. */
  edges: { from: string; to: string; label?: string | undefined }[];
}

export function statusFlow({ statuses, initial }: NonNullable<Spec["tasks"]>): Flow {
  const entries = Object.entries(statuses);
  const edges = entries.flatMap(([from, { next }]) => next.map((to) => ({ from, to })));
  return machine(Object.keys(statuses), initial ?? entries.find(([, { kind }]) => kind === "ready")?.[0], edges);
}

export function phaseFlow({ states, initial }: NonNullable<Spec["phases"]>): Flow {
  const edges = Object.entries(states).flatMap(([from, { next }]) =>
    Object.entries(next).map(([to, by]) => ({
      from,
      to,
      label: by.includes(EVERY_AGENT) ? undefined : by.join(", ") || "a person",
    })),
  );
  return machine(Object.keys(states), initial ?? Object.keys(states)[0], edges);
}

export function routeFlow({ routes }: NonNullable<Spec["handoffs"]>): Flow {
  const ends = (names: string[]): string[] => (names.includes(EVERY_AGENT) ? [EVERY_AGENT] : names).map(agentLabel);
  const edges = routes.flatMap((route) =>
    ends(route.from).flatMap((from) => ends(route.to).map((to) => ({ from, to }))),
  );
  const names = new Set(edges.flatMap(({ from, to }) => [from, to]));
  return { nodes: [...names].map((name) => ({ name, isInitial: false, isFinal: false })), edges: distinct(edges) };
}

function machine(names: string[], initial: string | undefined, moves: Flow["edges"]): Flow {
  const known = new Set(names);
  const edges = distinct(moves.filter(({ to }) => known.has(to)));
  const left = new Set(edges.map(({ from }) => from));
  return { nodes: names.map((name) => ({ name, isInitial: name === initial, isFinal: !left.has(name) })), edges };
}

function distinct(edges: Flow["edges"]): Flow["edges"] {
  return [...new Map(edges.map((edge) => [JSON.stringify([edge.from, edge.to]), edge])).values()];
}
