import { type Guarded, mayRead } from "../access.js";
import type { Spec } from "../definition.js";
import { type DiagramFile, filesOf, type Holder } from "./diagram.js";

/** Heights in pixels. */
export const FILE_HEADER = 24;
export const ROW = 28;
const GAP = 10;
const FILES_IN_BAND = 12;

export interface Arrow {
  agent: string;
  holder: Holder;
  /** The heights of its two ends. */
  agentY: number;
  holderY: number;
}

export interface Side {
  agents: { name: string; top: number }[];
  arrows: Arrow[];
}

/** Some files, with the agents that write them on one side and those that read them on the other. */
export interface Band extends Record<keyof Guarded, Side> {
  files: (DiagramFile & { top: number })[];
  height: number;
}

export interface DiagramLayout {
  bands: Band[];
  /** Agents that no piece names. */
  unnamed: string[];
}

/**
 * Three columns, so that every arrow points the way that data flows: writers, files, readers. Files keep the spec's
 * order, so an edit never reshuffles the picture, and the work grows with the number of arrows alone. A long diagram
 * is cut into bands that each repeat their agents, so that both ends of an arrow are in sight.
 */
export function layOutDiagram(spec: Spec, onlyAgent?: string): DiagramLayout {
  const all = filesOf(spec);
  const files = all.filter(
    ({ holders }) => onlyAgent === undefined || holders.some((holder) => mayRead(holder, onlyAgent)),
  );
  const bands = Array.from({ length: Math.ceil(files.length / FILES_IN_BAND) }, (_, index) =>
    layOutBand(files.slice(index * FILES_IN_BAND, (index + 1) * FILES_IN_BAND)),
  );
  const named = new Set(
    all.flatMap(({ holders }) => holders.flatMap(({ writers, readers }) => [...writers, ...readers])),
  );
  return { bands, unnamed: Object.keys(spec.agents).filter((agent) => !named.has(agent)) };
}

function layOutBand(unplaced: DiagramFile[]): Band {
  let height = 0;
  const files = unplaced.map((file) => {
    const top = height;
    height += FILE_HEADER + file.holders.length * ROW + GAP;
    return { ...file, top };
  });
  const rows = files.flatMap(({ holders, top }) =>
    holders.map((holder, index) => ({ holder, holderY: top + FILE_HEADER + (index + 0.5) * ROW })),
  );

  const side = (list: keyof Guarded): Side => {
    const ends = rows.flatMap((row) => row.holder[list].map((agent) => ({ ...row, agent })));
    const tops = placeAgents(ends);
    return {
      agents: [...tops].map(([name, top]) => ({ name, top })),
      arrows: ends.map((end) => ({ ...end, agentY: (tops.get(end.agent) ?? 0) + ROW / 2 })),
    };
  };
  const [writers, readers] = [side("writers"), side("readers")];
  const placed = [...writers.agents, ...readers.agents];
  return {
    files,
    writers,
    readers,
    height: placed.reduce((most, { top }) => Math.max(most, top + ROW), height),
  };
}

/** Each agent stands level with the middle of its pieces, or as near below as there is room. */
function placeAgents(ends: { agent: string; holderY: number }[]): Map<string, number> {
  const totals = new Map<string, { sum: number; count: number }>();
  for (const { agent, holderY } of ends) {
    const { sum = 0, count = 0 } = totals.get(agent) ?? {};
    totals.set(agent, { sum: sum + holderY, count: count + 1 });
  }
  const wishes = [...totals].map(([agent, { sum, count }]) => ({ agent, top: Math.round(sum / count - ROW / 2) }));
  const tops = new Map<string, number>();
  let free = 0;
  for (const { agent, top } of wishes.sort((a, b) => a.top - b.top)) {
    tops.set(agent, Math.max(top, free));
    free = Math.max(top, free) + ROW + GAP;
  }
  return tops;
}
