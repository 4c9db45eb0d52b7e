import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import type { Graph, Selection } from "../../fleet/views/knowledge/knowledge-types.js";
import { Icon } from "../kit/icon.js";
import { Line } from "../kit/user-text.js";
import { useArrowKeys } from "../kit/use-arrow-keys.js";
import { useSize } from "../kit/use-size.js";
import { layOut, moreText } from "./layout.js";

/** Text that is smaller than this is hard to read, so the drawing scrolls instead. */
const SMALLEST_SCALE = 0.8;
/** A neighbourhood that would be smaller than this is drawn on one side of its centre. */
const ROOMY_SCALE = 0.9;

interface DrawingProps {
  graph: Graph;
  select: (selection: Selection) => void;
  walk: (name: string) => void;
}

/** The graph is one stop for Tab. The arrow keys go from node to node, and Enter walks to one. */
export function Drawing({ graph, select, walk }: DrawingProps): JSX.Element {
  const { nodes, edges, centre } = graph;
  const shape = JSON.stringify([nodes, edges.map((edge) => ({ ...edge, isSelected: false }))]);
  const [ref, room] = useSize();
  const layouts = useMemo(
    () => [layOut(graph, textWidth, false), layOut(graph, textWidth, true)] as const,
    [shape, centre],
  );
  const layout = layouts[layouts[0].width * ROOMY_SCALE > room.width ? 1 : 0];
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, room.width / layout.width, room.height / layout.height));
  const arrowKeys = useArrowKeys(".node", "picture");
  useLayoutEffect(() => {
    const middle = Math.max(
      0,
      nodes.findIndex(({ name }) => name !== null && name === centre),
    );
    const { left = 0, top = 0, width = 0 } = layout.nodes[middle] ?? {};
    ref.current?.scrollTo((left + width / 2) * scale - room.width / 2, top * scale - room.height / 2);
  }, [centre, room]);

  return (
    <div class="drawing" ref={ref}>
      {nodes.length > 0 && (
        <div class="canvas" {...arrowKeys} style={{ width: layout.width, height: layout.height, zoom: scale }}>
          <svg width={layout.width} height={layout.height} aria-hidden="true">
            <marker
              id="tip"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="7"
              markerHeight="7"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0L8 4L0 8z" />
            </marker>
            {edges.map(({ isDisputed, isSelected }, index) => (
              <path
                key={index}
                class={classOf("edge", { isDisputed, isSelected })}
                d={layout.edges[index]!.path}
                marker-end="url(#tip)"
              />
            ))}
          </svg>
          {edges.map(({ selection, isDisputed, isSelected }, index) => (
            <div
              key={index}
              class={classOf("predicate", { isSelected })}
              style={{ ...layout.edges[index]!.label }}
              aria-hidden="true"
              onClick={() => select(selection)}
            >
              {layout.edges[index]!.isTurned && <Icon name="arrow-left" />}
              {isDisputed && <Icon name="warning" class="warning" />}
              <Line text={selection.predicate} />
            </div>
          ))}
          {nodes.map(({ label, name, more }, index) => (
            <button
              type="button"
              key={name ?? `\n${index}`}
              class={classOf("node", { isValue: name === null })}
              style={{ ...layout.nodes[index]! }}
              aria-current={name !== null && name === centre}
              aria-description={visibleText(spokenEdges(graph, index))}
              onClick={() => (name === null ? select(edges.find(({ to }) => to === index)!.selection) : walk(name))}
            >
              <Line text={label} />
              {more > 0 && (
                <span class="more" title={`${moreText(more)} more edges`}>
                  {moreText(more)}
                </span>
              )}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function classOf(base: string, flags: Record<`is${string}`, boolean>): string {
  return [base, ...Object.entries(flags).flatMap(([flag, isSet]) => (isSet ? flag.slice(2).toLowerCase() : []))].join(
    " ",
  );
}

function spokenEdges({ nodes, edges }: Graph, node: number): string {
  return edges
    .filter(({ from, to }) => from === node || to === node)
    .map(
      ({ from, to, selection, isDisputed }) =>
        `${nodes[from]!.label} ${selection.predicate} ${nodes[to]!.label}${isDisputed ? ", disputed" : ""}`,
    )
    .join("; ");
}

const ruler = document.createElement("canvas").getContext("2d")!;

/** In the bold face, so that a node keeps its width when it becomes the centre. */
function textWidth(text: string): number {
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  ruler.font = `600 ${fontSize} ${fontFamily}`;
  return Math.ceil(ruler.measureText(visibleText(text)).width);
}
