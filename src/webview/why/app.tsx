import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import type { WhyGraph } from "../../history/why/why-graph.js";
import { Icon, IconButton } from "../kit/icon.js";
import { onKeys } from "../kit/keys.js";
import { Graph } from "./graph.js";
import type { Host } from "./host.js";
import type { WhyState } from "./protocol.js";
import { EventLink, StepDetail } from "./step-detail.js";

export function App({ host, state }: { host: Host; state: WhyState }): JSX.Element {
  const { target, graph, problem, canGoBack } = state;
  return (
    <main class="why" onKeyDown={onKeys({ Backspace: canGoBack && (() => host.back()) })}>
      <header>
        {canGoBack && <IconButton icon="arrow-left" label="Back (Backspace)" onClick={() => void host.back()} />}
        <h1>Why {visibleText(graph?.steps[0]?.title ?? target)} is as it is</h1>
        <IconButton icon="refresh" label="Read the Log Again" onClick={() => void host.again()} />
      </header>
      {graph ? (
        <Answer host={host} graph={graph} />
      ) : (
        <p class="waiting" role="status">
          {problem === undefined ? "Reading the log…" : visibleText(problem)}{" "}
          <button type="button" onClick={() => void (problem === undefined ? host.cancel() : host.again())}>
            {problem === undefined ? "Cancel" : "Try Again"}
          </button>
        </p>
      )}
    </main>
  );
}

function Answer({ host, graph }: { host: Host; graph: WhyGraph }): JSX.Element {
  const { steps, suspect, notes } = graph;
  const [selected, select] = useState(suspect?.step ?? 0);
  const step = steps[selected] ?? steps[0]!;
  const showEvent = (): void => void (step.event && host.showEvent(step.event.file, step.event.line));
  const lastEvent = suspect?.evidence.at(-1);
  return (
    <>
      <p class={suspect ? "verdict suspect" : "verdict"} role="status">
        <Icon name={suspect ? "error" : "pass"} />
        {suspect ? (
          <span>
            <strong>First suspect:</strong> {visibleText(suspect.message)}{" "}
            {lastEvent && <EventLink host={host} event={lastEvent} text="Show the event" />}
          </span>
        ) : (
          <span>Nothing on the way is suspect. Choose a step to see its events.</span>
        )}
      </p>
      {notes.map((note) => (
        <p class="verdict muted" key={note}>
          <Icon name="info" />
          {visibleText(note)}
        </p>
      ))}
      <div class="answer">
        <Graph graph={graph} selected={selected} select={select} open={showEvent} />
        <StepDetail host={host} graph={graph} step={step} />
      </div>
    </>
  );
}
