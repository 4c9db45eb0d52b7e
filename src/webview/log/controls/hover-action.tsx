import type { JSX } from "preact";

/** A button inside a row, for the pointer. The keyboard reaches the same action through the row's menu. */
export function HoverAction({ icon, label, run }: { icon: string; label: string; run: () => unknown }): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    event.stopPropagation();
    run();
  };
  return <span class={`hover-action codicon codicon-${icon}`} title={label} aria-hidden="true" onClick={onClick} />;
}
