import dagre from "@dagrejs/dagre";
import type { Graph } from "../../fleet/views/knowledge/knowledge-types.js";

/** In pixels. */
const NODE = { height: 24, padding: 24, widest: 150 };
const LABEL = { height: 18, widest: 160, icon: 20 };

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  /** A turned edge reads from right to left. */
  edges: { path: string; label: Box; isTurned: boolean }[];
}

interface Point {
  x: number;
  y: number;
}

type Placed = Point & Pick<Box, "width" | "height">;

export function moreText(more: number): string {
  return more > 0 ? `+${more.toLocaleString("en-US")}` : "";
}

/** Subjects stand left of their objects. `isOneSided` puts the centre left of all, which takes half the width. */
export function layOut(
  { nodes, edges, centre }: Graph,
  widthOf: (text: string) => number,
  isOneSided: boolean,
): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 10, edgesep: 8, ranksep: 60, marginx: 12, marginy: 12 });
  nodes.forEach(({ label, more }, index) => {
    const width = Math.min(widthOf(label), NODE.widest) + NODE.padding + (more > 0 ? widthOf(moreText(more)) : 0);
    graph.setNode(String(index), { width, height: NODE.height });
  });
  const links = edges.map(({ from, to, selection, isDisputed }, index) => {
    const isTurned = isOneSided && centre !== null && nodes[to]!.name === centre;
    const key = { v: String(isTurned ? to : from), w: String(isTurned ? from : to), name: String(index) };
    const width =
      Math.min(widthOf(selection.predicate), LABEL.widest) + LABEL.icon * (Number(isDisputed) + Number(isTurned));
    graph.setEdge(key, { width, height: LABEL.height, labelpos: "c" });
    return { key, from, to, isTurned };
  });
  // A neighbourhood has no crossings to avoid, and reads best in the order of its pages.
  dagre.layout(graph, { disableOptimalOrderHeuristic: centre !== null });

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const placed = nodes.map((_node, index) => graph.node(String(index)) as Placed);
  const labels = links.map(({ key }) => graph.edge(key) as Placed & { points: Point[] });
  return {
    width,
    height,
    nodes: placed.map(boxOf),
    edges: links.map(({ from, to, isTurned }, index) => {
      const label = labels[index]!;
      const lane = Math.max(...labels.filter(({ x }) => x === label.x).map((other) => other.width));
      const points =
        from === to
          ? label.points
          : route(placed[from]!, placed[to]!, isTurned ? label.points.toReversed() : label.points, label, lane);
      return { path: curveThrough(points), label: boxOf(label), isTurned };
    }),
  };
}

/** From side to side of the nodes, and level all along the lane of labels, so that it cuts through none. */
function route(from: Placed, to: Placed, points: Point[], label: Point, lane: number): Point[] {
  const half = Math.sign(to.x - from.x) / 2;
  const between = points
    .slice(1, -1)
    .flatMap(({ x, y }) => (x === label.x ? [-1, 1].map((side) => ({ x: x + side * half * lane, y })) : { x, y }));
  return [{ x: from.x + half * from.width, y: from.y }, ...between, { x: to.x - half * to.width, y: to.y }];
}

function boxOf({ x, y, width, height }: Placed): Box {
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
