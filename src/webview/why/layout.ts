import dagre from "@dagrejs/dagre";
import type { WhyGraph, WhyInput, WhyStep } from "../../history/why/why-graph.js";

/** In pixels. */
export const CARD = { width: 268, height: 72 };
const LABEL = { width: 110, height: 16 };
/** With more arrows than this, words on each would bury the graph and make it twice as wide. */
const MAX_LABELLED = 12;
/** Pulls the way to the suspect straight, so that its two ends tend to be in view together. */
const WAY_WEIGHT = 20;

interface Point {
  x: number;
  y: number;
}

export interface Arrow {
  reader: number;
  input: WhyInput;
  /** From what was read up to the step that was made from it. */
  path: string;
  /** From the answer back to the first suspect. */
  isOnTheWay: boolean;
  /** Where its words go, if it has room for any. */
  label?: Point;
}

interface Layout {
  width: number;
  height: number;
  /** The top left corner of each step. */
  corners: Point[];
  arrows: Arrow[];
}

/** The value that was asked about stands on top, and each step above what it was made from. */
export function layOut({ steps, suspect }: WhyGraph): Layout {
  const way = wayTo(steps, suspect?.step);
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "TB", nodesep: 20, ranksep: 40, marginx: 16, marginy: 16 });
  const edges = steps.flatMap(({ id, inputs }) =>
    inputs.map((input, index) => ({
      reader: id,
      input,
      isOnTheWay: way.includes(id) && way[way.indexOf(id) + 1] === input.step,
      key: { v: String(id), w: String(input.step), name: String(index) },
    })),
  );
  for (const { id } of steps) graph.setNode(String(id), { ...CARD });
  const isLabelled = (isOnTheWay: boolean): boolean => isOnTheWay || edges.length <= MAX_LABELLED;
  for (const { key, isOnTheWay } of edges)
    graph.setEdge(key, { ...(isLabelled(isOnTheWay) && LABEL), labelpos: "c", weight: isOnTheWay ? WAY_WEIGHT : 1 });
  dagre.layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const corners = steps.map(({ id }) => {
    const { x, y } = graph.node(String(id)) as Point;
    return { x: x - CARD.width / 2, y: y - CARD.height / 2 };
  });
  const arrows = edges.map(({ reader, input, isOnTheWay, key }) => {
    const { points, x, y } = graph.edge(key) as Point & { points: Point[] };
    const label = isLabelled(isOnTheWay) ? { x, y } : undefined;
    return { reader, input, isOnTheWay, path: curveAlong(points.toReversed()), label };
  });
  return { width, height, corners, arrows };
}

/** A path through the points, with its corners rounded. */
function curveAlong(points: Point[]): string {
  const textOf = ({ x, y }: Point): string => `${x} ${y}`;
  const towards = (from: Point, to: Point): Point => ({
    x: from.x + (to.x - from.x) / 4,
    y: from.y + (to.y - from.y) / 4,
  });
  const corners = points
    .slice(1, -1)
    .map(
      (corner, index) =>
        `L${textOf(towards(corner, points[index]!))}Q${textOf(corner)} ${textOf(towards(corner, points[index + 2]!))}`,
    );
  return `M${textOf(points[0]!)}${corners.join("")}L${textOf(points.at(-1)!)}`;
}

/** The steps on the shortest way from the answer back to one of them. */
function wayTo(steps: WhyStep[], end: number | undefined): number[] {
  // Steps are numbered breadth first, so the first that has it as an input is the nearest to the answer.
  const way = end === undefined ? [] : [end];
  for (let at = end; at; way.unshift(at))
    at = steps.find(({ inputs }) => inputs.some(({ step }) => step === at))?.id ?? 0;
  return way;
}

/** Where each key leads: down to an input, up to a step that was made from this one, and sideways in reading order. */
export function neighboursOf(
  { steps, suspect }: WhyGraph,
  { corners }: Layout,
  from: number,
): Record<string, number | undefined> {
  const inReadingOrder = steps
    .map(({ id }) => id)
    .sort((a, b) => corners[a]!.y - corners[b]!.y || corners[a]!.x - corners[b]!.x);
  const place = inReadingOrder.indexOf(from);
  return {
    ArrowDown: steps[from]?.inputs[0]?.step,
    ArrowUp: steps.find(({ inputs }) => inputs.some(({ step }) => step === from))?.id,
    ArrowLeft: inReadingOrder[place - 1],
    ArrowRight: inReadingOrder[place + 1],
    Home: 0,
    End: inReadingOrder.at(-1),
    F8: suspect?.step,
  };
}
