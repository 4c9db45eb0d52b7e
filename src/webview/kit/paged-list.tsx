import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Span, Stretch } from "../../fleet/views/stretch.js";
import { type KeyMap, listKeys, onKeys } from "./keys.js";
import { useSize } from "./use-size.js";

/** Stretches begin and end at multiples of this, so that most scrolling asks for nothing. */
const STEP = 15;

interface PagedListProps<Item> {
  label: string;
  /** In pixels. */
  rowHeight: number;
  stretch: Stretch<Item>;
  /** Tells which part of the list is wanted now. */
  onSpan: (span: Span) => void;
  keyOf: (item: Item) => string;
  selected: string | undefined;
  onSelect: (item: Item) => void;
  onDeselect: () => void;
  /** The list goes back to its top when this changes. */
  resetOn: string;
  /** Makes it a table, whose rows are then made of cells. */
  headings?: string[];
  keys?: KeyMap;
  children: (item: Item) => ComponentChildren;
}

/** A list of any length, of which only the rows in sight exist. The focus stays on the list, since rows come and go. */
export function PagedList<Item>(props: PagedListProps<Item>): JSX.Element {
  const { label, rowHeight, stretch, onSpan, keyOf, resetOn, headings, keys, children } = props;
  const { selected, onSelect, onDeselect } = props;
  const { total, from, items } = stretch;
  const id = useId();
  const [ref, { height }] = useSize();
  const [first, setFirst] = useState(0);
  /** A row that a key went to, until its page has come. */
  const [wanted, setWanted] = useState<number>();
  const inSight = Math.max(1, Math.floor(height / rowHeight) - (headings ? 1 : 0));
  const start = Math.max(0, first - STEP);
  const count = (Math.ceil(inSight / STEP) + 3) * STEP;
  useEffect(() => onSpan({ from: start, count }), [start, count]);
  useLayoutEffect(() => ref.current?.scrollTo({ top: 0 }), [resetOn]);

  const found = items.findIndex((item) => keyOf(item) === selected);
  const lastPlace = useRef(-1);
  if (found >= 0) lastPlace.current = from + found;
  const cursor = wanted ?? (found >= 0 ? from + found : Math.min(lastPlace.current, total - 1));
  useLayoutEffect(() => {
    const item = wanted === undefined ? undefined : items[Math.min(wanted, total - 1) - from];
    if (item === undefined) return;
    setWanted(undefined);
    onSelect(item);
  }, [wanted, items]);

  const scrollTo = (index: number): void => {
    const { scrollTop, clientHeight } = ref.current!;
    const lowest = (index + (headings ? 2 : 1)) * rowHeight - clientHeight;
    ref.current!.scrollTop = Math.min(index * rowHeight, Math.max(scrollTop, lowest));
  };
  // The details can take the lower part of the list's place.
  useLayoutEffect(() => void (found >= 0 && scrollTo(cursor)), [height, selected]);
  const go = (index: number): void => {
    scrollTo(index);
    setWanted(index);
  };
  const choose = (): unknown => total > 0 && go(Math.max(0, cursor));
  const ownKeys: KeyMap = {
    " ": choose,
    Enter: found < 0 ? choose : () => document.querySelector<HTMLElement>(".detail")?.focus(),
    Escape: selected !== undefined && onDeselect,
  };

  return (
    <div
      ref={ref}
      class="paged-list"
      role={headings ? "grid" : "listbox"}
      aria-label={label}
      aria-rowcount={headings && total + 1}
      aria-activedescendant={found < 0 ? undefined : `${id}-${from + found}`}
      tabIndex={0}
      onScroll={({ currentTarget }) => setFirst(Math.floor(currentTarget.scrollTop / rowHeight / STEP) * STEP)}
      onKeyDown={onKeys({ ...listKeys(cursor, total, go, inSight), ...ownKeys, ...keys })}
    >
      {headings && (
        <div role="row" class="row headings" aria-rowindex={1} style={{ height: rowHeight }}>
          {headings.map((heading) => (
            <span role="columnheader" key={heading}>
              {heading}
            </span>
          ))}
        </div>
      )}
      <div role={headings ? "rowgroup" : "presentation"} class="rows" style={{ height: total * rowHeight }}>
        {items.map((item, index) => (
          <div
            key={keyOf(item)}
            id={`${id}-${from + index}`}
            class="row"
            style={{ top: (from + index) * rowHeight, height: rowHeight }}
            aria-selected={index === found}
            onClick={() => onSelect(item)}
            {...(headings
              ? { role: "row", "aria-rowindex": from + index + 2 }
              : { role: "option", "aria-posinset": from + index + 1, "aria-setsize": total })}
          >
            {children(item)}
          </div>
        ))}
      </div>
    </div>
  );
}
