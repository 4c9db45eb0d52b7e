import dagre from "@dagrejs/dagre";
import type { WhyGraph, WhyInput } from "../../history/why/why-graph.js";

/** In pixels. */
export const CARD = { width: 268, height: 72 };
const LABEL = { width: 110, height: 16 };

interface Point {
  x: number;
  y: number;
}

export interface Arrow {
  reader: number;
  input: WhyInput;
  /** From what was read up to the step that was made from it. */
  path: string;
  label: Point;
}

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each step. */
  corners: Point[];
  arrows: Arrow[];
}

/** The value that was asked about stands on top, and each step above what it was made from. */
export function layOut({ steps }: WhyGraph): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "TB", nodesep: 20, ranksep: 40, marginx: 16, marginy: 16 });
  const edges = steps.flatMap(({ id, inputs }) =>
    inputs.map((input, index) => ({
      reader: id,
      input,
      key: { v: String(id), w: String(input.step), name: String(index) },
    })),
  );
  for (const { id } of steps) graph.setNode(String(id), { ...CARD });
  for (const { key } of edges) graph.setEdge(key, { ...LABEL, labelpos: "c" });
  dagre.layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const corners = steps.map(({ id }) => {
    const { x, y } = graph.node(String(id)) as Point;
    return { x: x - CARD.width / 2, y: y - CARD.height / 2 };
  });
  const arrows = edges.map(({ reader, input, key }) => {
    const { points, x, y } = graph.edge(key) as Point & { points: Point[] };
    const path = points.map((point) => `${point.x} ${point.y}`).reverse();
    return { reader, input, path: `M${path.join("L")}`, label: { x, y } };
  });
  return { width, height, corners, arrows };
}

/** The steps on the shortest way from the answer back to one of them. */
export function wayTo({ steps }: WhyGraph, end: number | undefined): number[] {
  // Steps are numbered breadth first, so the first that has it as an input is the nearest to the answer.
  const way = end === undefined ? [] : [end];
  for (let at = end; at; way.unshift(at))
    at = steps.find(({ inputs }) => inputs.some(({ step }) => step === at))?.id ?? 0;
  return way;
}
