import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import type { WhyGraph, WhyInput, WhyStep } from "../../history/why/why-graph.js";
import { agentColour } from "../kit/agent-colour.js";
import { ClippedName } from "../kit/clipped-name.js";
import { Icon } from "../kit/icon.js";
import { onKeys } from "../kit/keys.js";
import { useSize } from "../kit/use-size.js";
import { type Arrow, CARD, layOut, neighboursOf } from "./layout.js";

interface GraphProps {
  graph: WhyGraph;
  selected: number;
  select: (step: number) => void;
  /** Shows the selected step's event. */
  open: () => void;
}

const selectedCard = (): HTMLElement | null => document.querySelector('.card[aria-selected="true"]');

export function focusSelectedStep(): void {
  selectedCard()?.focus({ preventScroll: true });
}

export function Graph({ graph, selected, select, open }: GraphProps): JSX.Element {
  const layout = useMemo(() => layOut(graph), [graph]);
  const { width, height, corners, arrows } = layout;
  const [frame, room] = useSize();
  useEffect(() => {
    selectedCard()?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [selected, room.width, room.height]);
  useEffect(() => void (document.hasFocus() && focusSelectedStep()), [selected]);

  const moves = Object.entries(neighboursOf(graph, layout, selected));
  const onKeyDown = onKeys({
    ...Object.fromEntries(moves.map(([key, step]) => [key, () => select(step ?? selected)])),
    Enter: open,
  });
  const classOf = ({ reader, input, isOnTheWay }: Arrow): string =>
    [
      "arrow",
      isOnTheWay && "on-the-way",
      (reader === selected || input.step === selected) && "near",
      (input.kind === "base" || input.inferred) && "dashed",
    ]
      .filter(Boolean)
      .join(" ");

  return (
    <div class="graph" ref={frame}>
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
          {arrows.map((arrow) => (
            <g class={classOf(arrow)} key={arrow.path}>
              <title>{arrowText(arrow.input)}</title>
              <path d={arrow.path} marker-end="url(#tip)" />
              {arrow.label && <text {...arrow.label}>{arrowText(arrow.input)}</text>}
            </g>
          ))}
        </svg>
        <div role="listbox" aria-label="Steps, from the value back to its sources" onKeyDown={onKeyDown}>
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
        <strong>
          <ClippedName name={title} />
        </strong>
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
