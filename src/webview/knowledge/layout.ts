import dagre from "@dagrejs/dagre";
import type { Graph } from "../../fleet/views/knowledge/knowledge-types.js";

/** In pixels. */
const NODE = { height: 24, padding: 22, widest: 150 };
const LABEL = { height: 18, padding: 10, widest: 100, icon: 16 };

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  edges: { path: string; label: Box }[];
}

interface Point {
  x: number;
  y: number;
}

export function moreText(more: number): string {
  return more > 0 ? `+${more.toLocaleString("en-US")}` : "";
}

/** Subjects stand left of their objects. */
export function layOut({ nodes, edges }: Graph, widthOf: (text: string) => number): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 10, edgesep: 8, ranksep: 36, marginx: 12, marginy: 12 });
  nodes.forEach(({ label, more }, index) => {
    const width = Math.min(widthOf(label), NODE.widest) + NODE.padding + (more > 0 ? widthOf(moreText(more)) + 5 : 0);
    graph.setNode(String(index), { width, height: NODE.height });
  });
  const keys = edges.map(({ from, to, selection, isDisputed }, index) => {
    const key = { v: String(from), w: String(to), name: String(index) };
    const width = Math.min(widthOf(selection.predicate), LABEL.widest) + LABEL.padding + (isDisputed ? LABEL.icon : 0);
    graph.setEdge(key, { width, height: LABEL.height, labelpos: "c" });
    return key;
  });
  dagre.layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return {
    width,
    height,
    nodes: nodes.map((_node, index) => boxOf(graph.node(String(index)) as Point & Box)),
    edges: keys.map((key) => {
      const edge = graph.edge(key) as Point & Box & { points: Point[] };
      return { path: curveThrough(edge.points), label: boxOf(edge) };
    }),
  };
}

function boxOf({ x, y, width, height }: Point & Box): Box {
  return { left: x - width / 2, top: y - height / 2, width, height };
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join("");
}
