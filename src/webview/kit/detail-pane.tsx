import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import { IconButton } from "./icon.js";
import { onKeys } from "./keys.js";

interface DetailPaneProps {
  label: string;
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function DetailPane({ label, title, onClose, children }: DetailPaneProps): JSX.Element {
  const ref = useRef<HTMLElement>(null);
  // The link that led here went with the last details, and took the focus with it.
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) ref.current?.focus();
  }, []);
  const close = (): void => {
    document.querySelector<HTMLElement>(".paged-list[aria-activedescendant]")?.focus();
    onClose();
  };
  return (
    <section ref={ref} class="detail" aria-label={label} tabIndex={0} onKeyDown={onKeys({ Escape: close })}>
      <header>
        <h2>{visibleText(title)}</h2>
        <IconButton icon="close" label="Close Details" onClick={close} />
      </header>
      {children}
    </section>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ComponentChildren][] }): JSX.Element {
  return (
    <dl>
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{typeof value === "string" ? visibleText(value) : value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
