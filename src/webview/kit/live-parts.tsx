// The parts that the board and the knowledge graph have in common.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import { onKeys } from "./keys.js";
import { clockOf } from "./time-text.js";
import { agentColour } from "./agent-colour.js";
import { Icon, IconButton } from "./icon.js";

interface SearchBoxProps {
  label: string;
  placeholder: string;
  value: string;
  onInput: (value: string) => void;
}

/** Ctrl+F or Cmd+F comes here from anywhere in the view. */
export function SearchBox({ label, placeholder, value, onInput }: SearchBoxProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const listener = onKeys({ "Mod+f": () => input.current?.select() });
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
  return (
    <div class="search">
      <input
        ref={input}
        type="text"
        spellcheck={false}
        aria-label={label}
        placeholder={placeholder}
        title={placeholder}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
        onKeyDown={onKeys({ Escape: value !== "" && (() => onInput("")) })}
      />
      {value !== "" && <IconButton icon="close" label="Clear" onClick={() => onInput("")} />}
    </div>
  );
}

export function Notices({ notices }: { notices: (string | undefined)[] }): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.map(
        (notice) =>
          notice && (
            <p key={notice}>
              <Icon name="warning" class="warning" />
              {visibleText(notice)}
            </p>
          ),
      )}
    </div>
  );
}

interface DetailPaneProps {
  label: string;
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function DetailPane({ label, title, onClose, children }: DetailPaneProps): JSX.Element {
  const ref = useRef<HTMLElement>(null);
  // The link that led here went with the last details, and took the focus with it.
  useEffect(() => {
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

/** One line of a user's text. What does not fit is in the tooltip. */
export function Line({ text, class: extra = "" }: { text: string; class?: string }): JSX.Element {
  return (
    <span class={`one-line ${extra}`} title={visibleText(text)}>
      {visibleText(text)}
    </span>
  );
}

export function Agent({ name }: { name: string }): JSX.Element {
  return (
    <span class="agent">
      <span class="swatch" style={{ background: agentColour(name) }} />
      <Line text={name} />
    </span>
  );
}

export function Link(props: { text: string; title?: string; onClick: () => unknown }): JSX.Element {
  return (
    <button type="button" class="link" title={props.title} onClick={() => void props.onClick()}>
      {visibleText(props.text)}
    </button>
  );
}

/** Local time, with the date unless that is today's. */
export function momentText(time: number | null): string {
  if (time === null) return "";
  const { date, clock } = clockOf(time, "local");
  return date === clockOf(Date.now(), "local").date ? clock.slice(0, 8) : `${date} ${clock.slice(0, 8)}`;
}

/** `12 of 3,000`, or just `3,000` if that is all. */
export function shareText(matches: number, all: number): string {
  return (matches < all ? [matches, all] : [all]).map((count) => count.toLocaleString("en-US")).join(" of ");
}
