import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import { agentColour } from "./agent-colour.js";
import "./user-text.css";

/** One line of a user's text. What does not fit is in the tooltip. */
export function Line({ text, class: extra = "" }: { text: string; class?: string }): JSX.Element {
  return (
    <span class={`one-line ${extra}`} title={visibleText(text)}>
      {visibleText(text)}
    </span>
  );
}

/** Agents share colours, so it goes beside a name and never stands for one. */
export function AgentDot({ name }: { name: string }): JSX.Element {
  return <span class="agent-dot" style={{ background: agentColour(name) }} />;
}

export function Agent({ name }: { name: string }): JSX.Element {
  return (
    <span class="agent">
      <AgentDot name={name} />
      <Line text={name} />
    </span>
  );
}

export function Link(props: { text: string; title?: string; onClick: () => unknown }): JSX.Element {
  return (
    <button
      type="button"
      class="link"
      title={props.title && visibleText(props.title)}
      onClick={() => void props.onClick()}
    >
      {visibleText(props.text)}
    </button>
  );
}
