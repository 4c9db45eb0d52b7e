import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { visibleText } from "../../../base/visible-text.js";
import type { Completions } from "../../../log/log-types.js";
import { Icon, IconButton } from "../../kit/icon.js";
import { onKeys } from "../../kit/keys.js";
import type { LogModel } from "../log-model.js";
import { focusRows } from "../rows/row-list.js";
import "./query.css";

export function focusQuery(): void {
  const input = document.querySelector<HTMLInputElement>(".query input");
  input?.focus();
  input?.select();
}

export function QueryBar({ model }: { model: LogModel }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const underlay = useRef<HTMLDivElement>(null);
  const asked = useRef(0);
  const [completions, setCompletions] = useState<Completions>();
  // None is active at first, so that Enter runs what was typed.
  const [active, setActive] = useState(-1);
  const items = completions?.items ?? [];
  const [error] = model.queryErrors;

  const close = (): void => {
    asked.current++;
    setCompletions(undefined);
    setActive(-1);
  };
  const suggest = async (): Promise<void> => {
    const { value, selectionStart } = input.current!;
    const request = ++asked.current;
    const offered = await model.host.complete(value, selectionStart ?? value.length);
    if (request !== asked.current) return;
    const typed = value.slice(offered.start, offered.end);
    setCompletions({ ...offered, items: offered.items.filter(({ insert }) => insert !== typed) });
    setActive(-1);
  };
  const accept = (index: number): void => {
    const item = items[index];
    if (!item || !completions) return;
    input.current!.setRangeText(item.insert, completions.start, completions.end, "end");
    model.typeQuery(input.current!.value);
    close();
    if (item.kind === "field") void suggest();
  };
  const run = (): void => {
    close();
    model.setQuery(input.current!.value);
  };
  const onInput = (): void => {
    model.typeQuery(input.current!.value);
    setActive(-1);
    if (input.current!.value) void suggest();
    else close();
  };
  const alignUnderlay = (): void =>
    void (underlay.current && (underlay.current.scrollLeft = input.current!.scrollLeft));

  useLayoutEffect(alignUnderlay, [error]);
  useEffect(() => document.getElementById(`completion-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  const open = items.length > 0;
  const onKeyDown = onKeys({
    ArrowDown: open ? () => setActive((active + 1) % items.length) : suggest,
    ArrowUp: open && (() => setActive((active <= 0 ? items.length : active) - 1)),
    Tab: open && model.query !== "" && (() => accept(Math.max(0, active))),
    Enter: active >= 0 ? () => accept(active) : run,
    Escape: open ? close : focusRows,
    "Mod+ ": suggest,
  });

  return (
    <div class="query">
      <input
        ref={input}
        type="text"
        role="combobox"
        class="mono"
        aria-label="Query"
        aria-autocomplete="list"
        aria-expanded={open}
        aria-controls="completions"
        aria-activedescendant={active >= 0 ? `completion-${active}` : undefined}
        aria-invalid={error !== undefined}
        placeholder="Filter: text, agent:writer, -type:state_read, payload.tokens>500"
        spellcheck={false}
        value={model.query}
        onInput={onInput}
        onClick={() => void (model.query === "" ? suggest() : close())}
        onKeyDown={onKeyDown}
        onScroll={alignUnderlay}
        onBlur={close}
      />
      {error && (
        <div class="underlay mono" ref={underlay} aria-hidden="true">
          {model.query.slice(0, error.start)}
          <span class="mistake">{model.query.slice(error.start, error.end) || " "}</span>
          {model.query.slice(error.end)}
        </div>
      )}
      {model.query && <IconButton icon="close" label="Clear the Query" onClick={() => model.setQuery("")} />}
      {error && !open && (
        <div class="query-error" role="alert">
          {error.message}
        </div>
      )}
      <div id="completions" role="listbox" class="completions" aria-label="Completions" hidden={!open}>
        {items.map((item, index) => (
          <div
            id={`completion-${index}`}
            role="option"
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(index)}
          >
            <Icon name={item.kind === "field" ? "symbol-field" : "symbol-constant"} />
            <span class="clipped mono label">{visibleText(item.label)}</span>
            <span class="clipped hint">{visibleText(item.detail ?? "")}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
