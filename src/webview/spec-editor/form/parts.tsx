import type { ComponentChildren, JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { agentColour } from "../../kit/agent-colour.js";
import { Icon } from "../../kit/icon.js";
import { useEditor } from "../editor.js";

/** The attribute by which the navigator finds the form of a part of the spec. */
export function marked(path: JsonPath): { "data-path": string } {
  return { "data-path": JSON.stringify(path) };
}

/** An explanation from the spec's schema, in which backticks mark code. */
export function Prose({ text = "" }: { text?: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** Controls that change the spec. They are disabled while its text cannot be understood. */
export function Editable({ children, class: name = "" }: { children: ComponentChildren; class?: string }): JSX.Element {
  return (
    <fieldset class={`editable ${name}`} role="presentation" disabled={useEditor().blocked}>
      {children}
    </fieldset>
  );
}

export function AgentDot({ agent }: { agent: string }): JSX.Element {
  return <span class="agent-dot" style={{ background: agentColour(agent) }} />;
}

interface FoldButtonProps {
  open: boolean;
  onToggle: (open: boolean) => void;
  /** Its name, if it has no text. */
  label?: string;
  children?: ComponentChildren;
}

export function FoldButton({ open, onToggle, label, children }: FoldButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button fold"
      title={label}
      aria-label={label}
      aria-expanded={open}
      onClick={() => onToggle(!open)}
    >
      <Icon name={open ? "chevron-down" : "chevron-right"} />
      {children}
    </button>
  );
}

interface TabsProps<Value> {
  label: string;
  options: readonly { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Tabs<Value>({ label, options, value, onChange }: TabsProps<Value>): JSX.Element {
  return (
    <div class="tabs" role="group" aria-label={label}>
      {options.map((option) => (
        <button type="button" aria-pressed={option.value === value} onClick={() => onChange(option.value)}>
          {option.label}
        </button>
      ))}
    </div>
  );
}

/** What a page says while the spec has no pieces. */
export function NoPieces(): JSX.Element {
  const { navigator } = useEditor();
  return (
    <p class="empty">
      There are no pieces of state yet.{" "}
      <button type="button" class="link" onClick={() => navigator.reveal(["state"])}>
        Add the first one
      </button>
    </p>
  );
}
