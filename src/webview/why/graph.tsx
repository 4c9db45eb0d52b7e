import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import type { WhyGraph, WhyInput, WhyStep } from "../../history/why/why-graph.js";
import { agentColour } from "../kit/agent-colour.js";
import { Icon } from "../kit/icon.js";
import { CARD, type Layout, layOut, wayTo } from "./layout.js";

interface GraphProps {
  graph: WhyGraph;
  selected: number;
  select: (step: number) => void;
}

export function Graph({ graph, selected, select }: GraphProps): JSX.Element {
  const layout = useMemo(() => layOut(graph), [graph]);
  const { width, height, corners, arrows } = layout;
  const way = wayTo(graph, graph.suspect?.step);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const card = list.current?.querySelector<HTMLElement>('[aria-selected="true"]');
    card?.scrollIntoView({ block: "nearest", inline: "center" });
    if (document.hasFocus()) card?.focus();
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = neighbourOf(graph, layout, selected, event.key);
    if (next === undefined) return;
    event.preventDefault();
    select(next);
  };
  const classOf = (reader: number, { step, kind, inferred }: WhyInput): string => {
    const isOnTheWay = way.includes(reader) && way[way.indexOf(reader) + 1] === step;
    return `arrow ${isOnTheWay ? "on-the-way" : ""} ${kind === "base" || inferred ? "dashed" : ""}`;
  };

  return (
    <div class="graph">
      <div class="canvas" style={{ width, height }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker
            id="tip"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {arrows.map(({ reader, input, path, label }) => (
            <g class={classOf(reader, input)} key={path}>
              <path d={path} marker-end="url(#tip)" />
              <text x={label.x} y={label.y}>
                {arrowText(input)}
              </text>
            </g>
          ))}
        </svg>
        <div role="listbox" aria-label="Steps, from the value back to its sources" ref={list} onKeyDown={onKeyDown}>
          {graph.steps.map((step) => (
            <div
              key={step.id}
              role="option"
              class={step.id === graph.suspect?.step ? "card suspect" : "card"}
              style={{ ...CARD, left: corners[step.id]!.x, top: corners[step.id]!.y }}
              aria-selected={step.id === selected}
              tabIndex={step.id === selected ? 0 : -1}
              onClick={() => select(step.id)}
            >
              <Card step={step} isSuspect={step.id === graph.suspect?.step} />
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function Card({ step, isSuspect }: { step: WhyStep; isSuspect: boolean }): JSX.Element {
  const { title, rev, agent, summary, status, note, empty, truncated, concerns, inputs } = step;
  const rules = [...concerns, ...inputs.flatMap((input) => input.concerns)].map(({ rule }) => rule);
  const said = [empty && "empty", status === "partial" && (note ? `partial: ${note}` : "partial")];
  const facts = [...said, ...new Set(rules.filter((rule) => rule !== status)), truncated && "goes further back"];
  const factsText = visibleText(facts.filter(Boolean).join(" · ") || (step.run === undefined ? "" : `run ${step.run}`));
  return (
    <>
      {isSuspect && <span class="flag">First suspect</span>}
      <div class="line">
        <strong title={visibleText(title)}>{visibleText(title)}</strong>
        {rev !== undefined && <span class="muted revision">rev {rev}</span>}
      </div>
      <div class="line">
        {agent !== undefined && <span class="swatch" style={{ background: agentColour(agent) }} />}
        <span title={visibleText(summary)}>{visibleText(summary)}</span>
      </div>
      <div class={rules.length > 0 ? "line" : "line muted"}>
        {rules.length > 0 && <Icon name="warning" class="warning" />}
        <span title={factsText}>{factsText}</span>
      </div>
    </>
  );
}

function arrowText({ kind, event }: WhyInput): string {
  if (kind === "base") return "built on";
  return event?.time === undefined ? "read" : `read at ${new Date(event.time).toISOString().slice(11, 19)}`;
}

/** Down goes to an input, up to a step that was made from this one, and left and right along the row. */
function neighbourOf({ steps }: WhyGraph, { corners }: Layout, from: number, key: string): number | undefined {
  if (key === "Home") return 0;
  if (key === "ArrowDown") return steps[from]?.inputs[0]?.step;
  if (key === "ArrowUp") return steps.find(({ inputs }) => inputs.some(({ step }) => step === from))?.id;
  const direction = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
  const inReadingOrder = steps
    .map(({ id }) => id)
    .sort((a, b) => corners[a]!.y - corners[b]!.y || corners[a]!.x - corners[b]!.x);
  return direction === 0 ? undefined : inReadingOrder[inReadingOrder.indexOf(from) + direction];
}
