import { clamp } from "../clamp.js";

export interface Span {
  start: number;
  end: number;
}

const MIN_SPAN = 2;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const CLOCK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12, 24].map((count) => count * HOUR),
];

/** The whole run, and something wide enough to draw if it took no time. */
export function wholeSpan({ start, end }: Span): Span {
  return { start, end: Math.max(end, start + MIN_SPAN) };
}

/** Zooms in by `factor`, and keeps the time that is at `anchor` (from 0 to 1) in its place. */
export function zoomed(span: Span, whole: Span, factor: number, anchor: number): Span {
  const old = span.end - span.start;
  const length = clamp(old / factor, MIN_SPAN, whole.end - whole.start);
  const start = span.start + (old - length) * anchor;
  return panned({ start, end: start + length }, whole, 0);
}

/** Moves by a part of the span's own length, and never past the run's ends. */
export function panned(span: Span, whole: Span, by: number): Span {
  const length = span.end - span.start;
  const start = clamp(span.start + by * length, whole.start, whole.end - length);
  return { start, end: start + length };
}

/** At most about `count` round offsets from `origin` that lie in the span. */
export function ticksOf(span: Span, origin: number, count: number, axis: "time" | "order"): number[] {
  const least = Math.max(1, (span.end - span.start) / Math.max(1, count));
  const unit = axis === "time" && least > DAY ? DAY : 1;
  const power = unit * 10 ** Math.floor(Math.log10(least / unit));
  const steps = axis === "time" && least > SECOND && least <= DAY ? CLOCK_STEPS : [1, 2, 5, 10].map((n) => n * power);
  const step = steps.find((candidate) => candidate >= least) ?? least;
  const first = Math.ceil((span.start - origin) / step);
  const last = Math.floor((span.end - origin) / step);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** `250 ms`, `1.5 s`, `2 min 30 s`, `1 h 5 min`. It is exact, so that no two ticks read alike. */
export function offsetText(ms: number): string {
  if (ms < SECOND) return ms === 0 ? "0" : `${Math.round(ms)} ms`;
  const parts = [
    [Math.floor(ms / DAY), "d"],
    [Math.floor((ms % DAY) / HOUR), "h"],
    [Math.floor((ms % HOUR) / MINUTE), "min"],
    [Math.round(ms % MINUTE) / SECOND, "s"],
  ];
  return parts
    .filter(([count]) => count !== 0)
    .map((part) => part.join(" "))
    .join(" ");
}
