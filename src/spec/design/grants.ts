import type { JsonPath } from "../../base/json-tree.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import { valueAt } from "../problem.js";
import { editsToSet } from "./value-edits.js";

export interface Grant {
  /** What has the list: a piece, a collection, a section, a route or a move. */
  path: JsonPath;
  list: string;
  /** An agent, or `*`. */
  agent: string;
  granted: boolean;
}

/** The names in a list as it is written, so that a piece with a mistake elsewhere can still be edited. */
export function namesIn(written: unknown, path: JsonPath, list: string): string[] {
  const names = valueAt(written, [...path, list]) ?? (list === "readers" ? [EVERY_AGENT] : []);
  return Array.isArray(names) ? names.filter((name) => typeof name === "string") : [];
}

/** Gives or takes one right, and leaves every other agent's as it was. */
export function grantEdits(spec: Spec, written: unknown, { path, list, agent, granted }: Grant): SpecEdit[] {
  const before = namesIn(written, path, list);
  let after: string[];
  if (agent === EVERY_AGENT) {
    const named = (list === "readers" ? namesIn(written, path, "writers") : before).filter((name) => name !== agent);
    after = granted ? [EVERY_AGENT] : named;
  } else if (granted) {
    after = [...new Set([...before, agent])];
  } else {
    const speltOut = before.flatMap((name) => (name === EVERY_AGENT ? Object.keys(spec.agents) : name));
    after = [...new Set(speltOut)].filter((name) => name !== agent);
  }

  const edits = editsToSet(written, [...path, list], after);
  const concurrency = [...path, "concurrency"];
  if (granted && list === "writers" && valueAt(written, concurrency) === "read-only") {
    edits.push({ op: "set", path: concurrency, value: agent === EVERY_AGENT ? "locked" : "single-writer" });
  }
  return edits;
}
