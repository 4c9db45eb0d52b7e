import type { ComponentChildren, JSX } from "preact";
import { visibleText } from "../../../base/visible-text.js";
import { Icon } from "../../kit/icon.js";
import { Link } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";

/** An explanation from the spec's schema, in which backticks mark code. */
export function Prose({ text = "" }: { text?: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** Controls that change the spec. They are disabled while its text cannot be understood. */
export function Editable({ children, class: name }: { children: ComponentChildren; class: string }): JSX.Element {
  return (
    <fieldset class={name} role="presentation" disabled={useEditor().blocked}>
      {children}
    </fieldset>
  );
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
      title={label && visibleText(label)}
      aria-label={label}
      aria-expanded={open}
      onClick={() => onToggle(!open)}
    >
      <Icon name={open ? "chevron-down" : "chevron-right"} />
      {children}
    </button>
  );
}

/** What a page says in place of its content while the spec has no agent, or no piece. */
export function NoneYet({ of }: { of: "agents" | "state" }): JSX.Element {
  const { navigator } = useEditor();
  return (
    <p class="empty">
      There are no {of === "state" ? "pieces of state" : of} yet.{" "}
      <Link text="Add the first one" onClick={() => navigator.reveal([of])} />
    </p>
  );
}
