import { graphlib, layout } from "@dagrejs/dagre";
import type { JSX } from "preact";
import { useId, useMemo } from "preact/hooks";
import { cutText } from "../../../base/cut-text.js";
import type { Flow } from "../../../spec/design/flows.js";

/** With more arrows than this the picture tells less than the form, and takes long to lay out. */
const MAX_EDGES = 80;
const MAX_NODES = 40;
const MAX_LABEL = 24;
/** Sizes in pixels. Text is set in a fixed-width font, so its width is known without measuring. */
const CHARACTER = 7.3;
const NODE_HEIGHT = 26;
const MARGIN = 8;
/** Smaller text would be hard to read, so the picture scrolls instead. */
const SMALLEST_SCALE = 0.8;

interface Point {
  x: number;
  y: number;
}

interface Picture {
  width: number;
  height: number;
  nodes: (Flow["nodes"][number] & Point & { width: number })[];
  edges: (Flow["edges"][number] & Partial<Point> & { points: Point[] })[];
}

/** A flow from left to right. It repeats what the form below it says, and takes the focus only to be scrolled. */
export function FlowPicture({ flow, label }: { flow: Flow; label: string }): JSX.Element | null {
  const isDrawable = flow.nodes.length > 0 && flow.nodes.length <= MAX_NODES && flow.edges.length <= MAX_EDGES;
  const picture = useMemo(() => isDrawable && pictureOf(flow), [JSON.stringify(flow)]);
  const head = useId();
  if (!picture) return null;
  const { width, height, nodes, edges } = picture;
  return (
    <div class="flow" role="img" aria-label={label} tabIndex={0}>
      <svg viewBox={`0 0 ${width} ${height}`} width={width} style={{ minWidth: width * SMALLEST_SCALE }}>
        <marker id={head} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {edges.map(({ points }) => (
          <path class="flow-edge" d={curveThrough(points)} marker-end={`url(#${head})`} />
        ))}
        {edges.map(
          ({ label: by, x, y }) =>
            by && (
              <text class="flow-label" x={x} y={y}>
                {cutText(by, MAX_LABEL)}
              </text>
            ),
        )}
        {nodes.map(({ name, isInitial, isFinal, x, y, width: across }) => (
          <g class={`flow-node ${isInitial ? "initial" : ""}`} transform={`translate(${x} ${y})`}>
            <title>{`${name}${isInitial ? ", the first" : isFinal ? ", from which no move leads" : ""}`}</title>
            <rect x={-across / 2} y={-NODE_HEIGHT / 2} width={across} height={NODE_HEIGHT} rx={isFinal ? 13 : 3} />
            <text>{cutText(name, MAX_LABEL)}</text>
          </g>
        ))}
      </svg>
    </div>
  );
}

function pictureOf({ nodes, edges }: Flow): Picture {
  const graph = new graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 18, ranksep: 56, edgesep: 12, marginx: MARGIN, marginy: MARGIN });
  // The layout keeps its nodes in plain objects, where a user's name could mean something.
  const ids = new Map(nodes.map(({ name }, index) => [name, `n${index}`]));
  const idOf = (name: string): string => ids.get(name) ?? "";
  const widthOf = (text: string): number => cutText(text, MAX_LABEL).length * CHARACTER;
  const placed = nodes.map((node) => ({ ...node, x: 0, y: 0, width: widthOf(node.name) + 20, height: NODE_HEIGHT }));
  const routed = edges.map((edge) => ({
    ...edge,
    points: [],
    ...(edge.label && { width: widthOf(edge.label), height: 14, labelpos: "c" }),
  }));
  for (const node of placed) graph.setNode(idOf(node.name), node);
  for (const edge of routed) graph.setEdge(idOf(edge.from), idOf(edge.to), edge);
  layout(graph);

  // The layout's own size leaves out the loop of a move that stays where it is.
  const corners = [
    ...placed.map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 })),
    ...routed.flatMap(({ points }): Point[] => points),
  ];
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return {
    width: Math.max(width, ...corners.map(({ x }) => x + MARGIN)),
    height: Math.max(height, ...corners.map(({ y }) => y + MARGIN)),
    nodes: placed,
    edges: routed,
  };
}

function curveThrough([first, ...rest]: Point[]): string {
  const bends = rest.map(({ x, y }, index) => {
    const next = rest[index + 1];
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return `M${first?.x} ${first?.y}${bends.join("")}`;
}
