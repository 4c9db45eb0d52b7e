import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type KeyMap, listKeys, onKeys } from "./keys.js";

interface GroupProps<Group> {
  ref: RefObject<Group>;
  onFocusIn: (event: FocusEvent) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/**
 * Makes the controls that match `selector`, inside the element that gets these props, one stop for Tab. The arrow keys
 * go through a `list` in its order, and across a `picture` to whatever lies that way.
 */
export function useArrowKeys<Group extends HTMLElement = HTMLDivElement>(
  selector: string,
  shape: "list" | "picture",
): GroupProps<Group> {
  const ref = useRef<Group>(null);
  const last = useRef<EventTarget | null>(null);
  const controls = (): HTMLElement[] => [...(ref.current?.querySelectorAll<HTMLElement>(selector) ?? [])];

  const placeStop = (): void => {
    const all = controls();
    const stop =
      all.find((control) => control === document.activeElement) ??
      all.find(({ ariaCurrent }) => ariaCurrent !== null && ariaCurrent !== "false") ??
      all.find((control) => control === last.current) ??
      all[0];
    for (const control of all) {
      const tabIndex = control === stop ? 0 : -1;
      if (control.tabIndex !== tabIndex) control.tabIndex = tabIndex;
    }
  };
  useLayoutEffect(placeStop);

  return {
    ref,
    onFocusIn: ({ target }) => {
      last.current = target;
      placeStop();
    },
    onKeyDown: (event) => {
      const all = controls();
      const here = all.indexOf(event.target as HTMLElement);
      if (here < 0) return;
      const inOrder = listKeys(here, all.length, (index) => all[index]!.focus());
      const sideways: KeyMap = { ArrowLeft: inOrder.ArrowUp, ArrowRight: inOrder.ArrowDown };
      const step = (x: number, y: number) => () => nearest(all, here, x, y)?.focus();
      const across = { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) };
      onKeys({ ...inOrder, ...(shape === "list" ? sideways : across) })(event);
    },
  };
}

/** The control that lies nearest in a direction. Straying from the line counts for more than distance along it. */
function nearest(controls: HTMLElement[], from: number, x: number, y: number): HTMLElement | undefined {
  const middles = controls.map((control) => {
    const { left, top, width, height } = control.getBoundingClientRect();
    return [left + width / 2, top + height / 2] as const;
  });
  const [fromX, fromY] = middles[from]!;
  const costs = middles.map(([toX, toY]) => {
    const along = (toX - fromX) * x + (toY - fromY) * y;
    return along < 1 ? Infinity : along + 3 * Math.abs((toX - fromX) * y + (toY - fromY) * x);
  });
  const least = Math.min(...costs);
  return least === Infinity ? undefined : controls[costs.indexOf(least)];
}
