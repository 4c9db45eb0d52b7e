import { instantText } from "../../history/replay/unknown-history.js";
import { parseTime } from "../../log/dialect/parse-time.js";

/** A point in history, as a person names it. It means the same however the log is rotated. */
export type Point =
  | { kind: "now" }
  | { kind: "revision"; rev: number; of?: string; name?: string }
  | { kind: "time"; time: number }
  | { kind: "event"; id: string }
  | { kind: "run"; run: string }
  | { kind: "before"; agent: string };

export const NOW: Point = { kind: "now" };
export const POINT_FORMS = "a revision (7), a time (2026-03-01T03:00Z), now, run:ID, before:AGENT or event:ID";

/** Undefined for a text of none of the `POINT_FORMS`. Numbers of nine digits and more are epoch times. */
export function parsePoint(typed: string): Point | undefined {
  const text = typed.trim();
  const [, prefix, rest = ""] = /^(run|before|event):(.+)$/s.exec(text) ?? [];
  if (prefix === "run") return { kind: "run", run: rest };
  if (prefix === "before") return { kind: "before", agent: rest };
  if (prefix === "event") return { kind: "event", id: rest };
  if (text.toLowerCase() === "now") return NOW;
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text)) return { kind: "event", id: text };
  const [, of, rev] = /^(?:(.+)@)?(\d{1,8})$/.exec(text) ?? [];
  if (rev !== undefined) return { kind: "revision", rev: Number(rev), of };
  const time = parseTime(text)?.ms;
  return time === undefined ? undefined : { kind: "time", time };
}

export function pointText(point: Point): string {
  switch (point.kind) {
    case "now":
      return "now";
    case "revision":
      return `revision ${point.rev}${point.of === undefined ? "" : ` of ${point.of}`}`;
    case "time":
      return instantText(point.time);
    case "event":
      return `event ${point.id}`;
    case "run":
      return `run ${point.run}`;
    case "before":
      return `before ${point.agent}`;
  }
}
