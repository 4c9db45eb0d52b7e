import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";

/** A codicon. Give it a `label` unless text beside it says the same. */
export function Icon({
  name,
  label,
  class: extra = "",
}: {
  name: string;
  label?: string;
  class?: string;
}): JSX.Element {
  const meaning = label ? ({ role: "img", "aria-label": label, title: label } as const) : { "aria-hidden": true };
  return <span class={`codicon codicon-${name} ${extra}`} {...meaning} />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick: (event: MouseEvent) => void;
  /** Makes it a toggle. */
  pressed?: boolean;
  disabled?: boolean;
}

/** A toolbar button, as in VS Code's own title bars. */
export function IconButton({ icon, label, onClick, pressed, disabled }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      title={visibleText(label)}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
