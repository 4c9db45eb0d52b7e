import { cutText } from "../../base/cut-text.js";
import { countOf } from "../../base/quantities.js";

const MAX_STRETCH = 200;

/** The part of a list that a view has in sight. */
export interface Span {
  from: number;
  count: number;
}

export interface Stretch<Item> {
  total: number;
  from: number;
  items: Item[];
}

export function stretchOf<Item, Shown>(
  all: readonly Item[],
  { from, count }: Span,
  show: (item: Item) => Shown,
): Stretch<Shown> {
  const size = Math.min(count, MAX_STRETCH);
  const start = Math.max(0, Math.min(from, all.length - size));
  return { total: all.length, from: start, items: all.slice(start, start + size).map(show) };
}

/** Cuts what a row or a card could not show anyway, so that one long text does not slow every page. */
export function clipped(text: string, length = 200): string {
  return cutText(text, length);
}

/** Epoch milliseconds, which is how times travel to a view. */
export function timeOf(text: string | null): number | null {
  const time = Date.parse(text ?? "");
  return Number.isNaN(time) ? null : time;
}

/** As many as a view has room for, and then how many more there are. */
export function firstProblems(problems: readonly string[], room = 2): string[] {
  const shown = problems.slice(0, room).map((problem) => cutText(problem, 400));
  return problems.length > room ? [...shown, `And ${countOf(problems.length - room, "more problem")}.`] : shown;
}
