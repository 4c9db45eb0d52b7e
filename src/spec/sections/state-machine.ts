import type { JsonPath } from "../../base/json-tree.js";
import { error, type Problem, quote, removeFix, warning } from "../problem.js";

/** Statuses or phases, as far as their rules are the same. */
export interface Machine {
  /** `status` or `phase`. */
  noun: string;
  section: JsonPath;
  /** The key of the states in the section. */
  field: string;
  initial: string;
  /** The moves out of each state, with the place where each is written. */
  moves: Map<string, { to: string; path: JsonPath }[]>;
  /** States that are reached without a move of the spec's. */
  alsoEntered?: string[];
}

export function* machineProblems({
  noun,
  section,
  field,
  initial,
  moves,
  alsoEntered = [],
}: Machine): Iterable<Problem> {
  const rule = `unknown-${noun}`;
  const unknown = (name: string) => `There is no ${noun} ${quote(name)}. There are: ${[...moves.keys()].join(", ")}.`;
  if (!moves.has(initial))
    yield error(rule, [...section, "initial"], unknown(initial), removeFix([...section, "initial"]));
  for (const [name, out] of moves) {
    // JavaScript would put such a key first, and the order of the keys has a meaning.
    if (/^\d+$/.test(name)) {
      yield {
        ...error("invalid-name", [...section, field, name], `A ${noun} needs a name, not a number.`),
        atKey: true,
      };
    }
    for (const { to, path } of out) {
      if (moves.has(to)) continue;
      const problem = error(rule, path, unknown(to), removeFix(path, `Remove the move to ${quote(to)}`));
      yield { ...problem, atKey: typeof path.at(-1) === "string" };
    }
  }
  if (!moves.has(initial)) return;

  const reached = new Set([initial, ...alsoEntered]);
  for (const name of reached) for (const { to } of moves.get(name) ?? []) reached.add(to);
  for (const name of moves.keys()) {
    if (reached.has(name)) continue;
    const message = `No moves lead from ${quote(initial)} to ${quote(name)}. Add it to the "next" of another ${noun}.`;
    yield warning(`unreachable-${noun}`, [...section, field, name], message);
  }
}

/** Where a section keeps its files. */
export function coordinationFolder(lifetime: "run" | "persistent"): string {
  return lifetime === "run" ? "coordination/{run}" : "coordination";
}
