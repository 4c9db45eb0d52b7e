import type { JsonPath } from "../../base/json-tree.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import type { Guarded } from "../access.js";
import { EVERY_AGENT, type Piece, type Spec } from "../definition.js";
import { coordinationOf } from "./coordination.js";

export const SHARING = {
  committed: { label: "committed", meaning: "Written by some agents for others to read." },
  "read-only": { label: "shared read-only", meaning: "Given to the agents, and changed by none." },
  private: { label: "private", meaning: "One agent's own: no other may read it." },
  memory: { label: "memory", meaning: "Builds up across runs." },
  coordination: { label: "coordination", meaning: "Kept by the accessors: tasks, knowledge, the phase or handoffs." },
};

export type Sharing = keyof typeof SHARING;

/** A piece, a memory collection or a section. Its `writers` and `readers` are the spec's agents, or `*` alone. */
export interface Holder extends Guarded {
  name: string;
  path: JsonPath;
  sharing: Sharing;
  piece?: Piece;
}

export interface DiagramFile {
  /** Undefined for the box of memory collections, and for that of the sections. */
  file?: string;
  title: string;
  holders: Holder[];
  /** The agents that write any of its pieces, with `*` spelt out. */
  writers: string[];
  /** Whether several agents write it. */
  contended: boolean;
}

/** The spec's files in the order written, each with its pieces and who writes and reads them; then its memory and sections. */
export function filesOf(spec: Spec): DiagramFile[] {
  const known = (names: string[]): string[] =>
    names.includes(EVERY_AGENT)
      ? [EVERY_AGENT]
      : [...new Set(names)].filter((name) => Object.hasOwn(spec.agents, name));
  const holderOf = ({ writers, readers }: Guarded, rest: Omit<Holder, keyof Guarded>): Holder => ({
    ...rest,
    writers: known(writers),
    readers: known(readers),
  });
  const box = (title: string, holders: Holder[], file?: string): DiagramFile => {
    const named = new Set(holders.flatMap((holder) => holder.writers));
    const writers = named.has(EVERY_AGENT) ? Object.keys(spec.agents) : [...named];
    return { file, title, holders, writers, contended: file !== undefined && writers.length > 1 };
  };

  const files = new Map<string, Holder[]>();
  for (const [name, piece] of Object.entries(spec.state)) {
    const file = normalizeTemplate(piece.file);
    const holders = files.get(file) ?? [];
    files.set(file, holders);
    holders.push(holderOf(piece, { name, path: ["state", name], sharing: sharingOf(piece), piece }));
  }
  const memory = Object.entries(spec.memory).map(([name, collection]) =>
    holderOf(collection, { name, path: ["memory", name], sharing: "memory" }),
  );
  const sections = coordinationOf(spec).map((row) =>
    holderOf(row, { name: row.name, path: [row.section], sharing: "coordination" }),
  );
  return [
    ...Array.from(files, ([file, holders]) => box(file, holders, file)),
    box("memory", memory),
    box("coordination", sections),
  ].filter(({ holders }) => holders.length > 0);
}

function sharingOf({ concurrency, writers, readers }: Piece): Sharing {
  if (concurrency === "read-only") return "read-only";
  const users = new Set([...writers, ...readers]);
  return users.size === 1 && !users.has(EVERY_AGENT) ? "private" : "committed";
}

export function agentLabel(agent: string): string {
  return agent === EVERY_AGENT ? "all agents" : agent;
}
