import type { JsonPath } from "../../base/json-tree.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import type { Guarded } from "../access.js";
import { EVERY_AGENT, type Piece, type Spec } from "../definition.js";

export const SHARING = {
  committed: { label: "committed", meaning: "Written by some agents for others to read." },
  "read-only": { label: "shared read-only", meaning: "Given to the agents, and changed by none." },
  private: { label: "private", meaning: "One agent's own: no other may read it." },
  memory: { label: "memory", meaning: "Builds up across runs." },
};

export type Sharing = keyof typeof SHARING;

/** A piece or a memory collection. Its `writers` and `readers` are the spec's agents, or `*` alone. */
export interface Holder extends Guarded {
  name: string;
  path: JsonPath;
  sharing: Sharing;
  piece?: Piece;
}

export interface DiagramFile {
  /** Undefined for the box of memory collections. */
  file?: string;
  holders: Holder[];
  /** The agents that write any of its pieces, with `*` spelt out. */
  writers: string[];
  /** Whether several agents write it. */
  contended: boolean;
}

/** The spec's files in the order written, each with its pieces and who writes and reads them; then its memory. */
export function filesOf(spec: Spec): DiagramFile[] {
  const known = (names: string[]): string[] =>
    names.includes(EVERY_AGENT)
      ? [EVERY_AGENT]
      : [...new Set(names)].filter((name) => Object.hasOwn(spec.agents, name));
  const groups = new Map<string | undefined, Holder[]>();
  const add = (file: string | undefined, { writers, readers }: Guarded, rest: Omit<Holder, keyof Guarded>): void => {
    const holders = groups.get(file) ?? [];
    groups.set(file, holders);
    holders.push({ ...rest, writers: known(writers), readers: known(readers) });
  };

  for (const [name, piece] of Object.entries(spec.state)) {
    add(normalizeTemplate(piece.file), piece, { name, path: ["state", name], sharing: sharingOf(piece), piece });
  }
  for (const [name, collection] of Object.entries(spec.memory)) {
    add(undefined, collection, { name, path: ["memory", name], sharing: "memory" });
  }
  return [...groups].map(([file, holders]) => {
    const named = new Set(holders.flatMap((holder) => holder.writers));
    const writers = named.has(EVERY_AGENT) ? Object.keys(spec.agents) : [...named];
    return { file, holders, writers, contended: file !== undefined && writers.length > 1 };
  });
}

function sharingOf({ concurrency, writers, readers }: Piece): Sharing {
  if (concurrency === "read-only") return "read-only";
  const users = new Set([...writers, ...readers]);
  return users.size === 1 && !users.has(EVERY_AGENT) ? "private" : "committed";
}

export function agentLabel(agent: string): string {
  return agent === EVERY_AGENT ? "all agents" : agent;
}
