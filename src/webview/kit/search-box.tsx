import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon.js";
import { onKeys } from "./keys.js";

interface SearchBoxProps {
  label: string;
  placeholder: string;
  value: string;
  onInput: (value: string) => void;
}

/** Ctrl+F or Cmd+F comes here from anywhere in the view, and Down goes on to what was found. */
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
        onKeyDown={onKeys({ Escape: value !== "" && (() => onInput("")), ArrowDown: focusMatches })}
      />
      {value !== "" && <IconButton icon="close" label="Clear" onClick={() => onInput("")} />}
    </div>
  );
}

function focusMatches(): void {
  document.querySelector<HTMLElement>(".paged-list:has(.rows > .row)")?.focus();
}

/** `12 of 3,000`, or just `3,000` if that is all. */
export function shareText(matches: number, all: number): string {
  return (matches < all ? [matches, all] : [all]).map((count) => count.toLocaleString("en-US")).join(" of ");
}
