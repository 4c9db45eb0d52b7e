import { formatDuration } from "../../base/quantities.js";
import type { TimeMode } from "../log/protocol.js";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** Beyond this, with room for a zone's offset, a `Date` cannot be printed. */
const MAX_TIME = 8.6e15;

/** `2026-03-01` and `03:00:01.250`, in UTC if that is the mode and else in the local zone. */
export function clockOf(ms: number, mode: TimeMode): { date: string; clock: string } {
  if (!(Math.abs(ms) < MAX_TIME)) return { date: "", clock: String(ms) };
  const shift = mode === "utc" ? 0 : new Date(ms).getTimezoneOffset() * MINUTE_MS;
  const [date = "", clock = ""] = new Date(ms - shift).toISOString().slice(0, -1).split("T");
  return { date, clock };
}

export function fullTime(ms: number, mode: TimeMode): string {
  const { date, clock } = clockOf(ms, mode);
  return `${date} ${clock}${mode === "utc" ? " UTC" : ""}`;
}

/** As much of a time as tells it from one that is `stepMs` later. */
export function roughTime(ms: number, mode: TimeMode, stepMs: number): string {
  const { date, clock } = clockOf(ms, mode);
  if (stepMs >= DAY_MS) return date;
  return `${date.slice(5)} ${clock.slice(0, stepMs >= MINUTE_MS ? 5 : stepMs >= 1000 ? 8 : 12)}`;
}

/** `3 min ago`, or `in 2 s` by a clock that runs ahead. */
export function timeAgo(ms: number, now: number): string {
  if (Math.abs(now - ms) < 1000) return "just now";
  const duration = formatDuration(Math.round(Math.abs(now - ms) / 1000) * 1000);
  return ms < now ? `${duration} ago` : `in ${duration}`;
}

/** `+1.250 s`. Within a minute it is exact, since the point is to compare events. */
export function timeFrom(ms: number, origin: number): string {
  const gap = Math.abs(ms - origin);
  const sign = ms < origin ? "−" : "+";
  return sign + (gap < MINUTE_MS ? `${(gap / 1000).toFixed(3)} s` : formatDuration(gap));
}

/** Local time, with the date unless that is today's. */
export function momentText(time: number | null): string {
  if (time === null) return "";
  const { date, clock } = clockOf(time, "local");
  return date === clockOf(Date.now(), "local").date ? clock.slice(0, 8) : `${date} ${clock.slice(0, 8)}`;
}
