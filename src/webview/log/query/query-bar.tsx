import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { visibleText } from "../../../base/visible-text.js";
import type { Completions } from "../../../log/log-types.js";
import { ClippedName } from "../../kit/clipped-name.js";
import { Icon, IconButton } from "../../kit/icon.js";
import { onKeys } from "../../kit/keys.js";
import { useInView } from "../controls/use-in-view.js";
import { focusContent, focusQuery } from "../focus.js";
import type { LogModel } from "../log-model.js";
import "./query.css";

export function QueryBar({ model }: { model: LogModel }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const underlay = useRef<HTMLDivElement>(null);
  const asked = useRef(0);
  const [completions, setCompletions] = useState<Completions>();
  // None is active at first, so that Enter runs what was typed.
  const [active, setActive] = useState(-1);
  const items = completions?.items ?? [];
  const open = items.length > 0;
  // While there are ways to finish a term, it is no mistake yet.
  const error = open ? undefined : model.queryErrors[0];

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
  const clear = (): void => {
    model.setQuery("");
    focusQuery();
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
  useInView(`completion-${active}`);

  const onKeyDown = onKeys({
    ArrowDown: open ? () => setActive((active + 1) % items.length) : suggest,
    ArrowUp: open && (() => setActive((active <= 0 ? items.length : active) - 1)),
    Tab: open && model.query !== "" && (() => accept(Math.max(0, active))),
    Enter: active >= 0 ? () => accept(active) : run,
    Escape: open ? close : focusContent,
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
      {model.query && <IconButton icon="close" label="Clear the Query" onClick={clear} />}
      {error && (
        <div class="query-error" role="alert">
          {visibleText(error.message)}
        </div>
      )}
      <div id="completions" role="listbox" class="completions mono" aria-label="Completions" hidden={!open}>
        {items.map((item, index) => (
          <div
            id={`completion-${index}`}
            role="option"
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(index)}
          >
            <Icon name={item.kind === "field" ? "symbol-field" : "symbol-constant"} />
            <ClippedName name={item.label} />
            <span class="clipped hint">{visibleText(item.detail ?? "")}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
