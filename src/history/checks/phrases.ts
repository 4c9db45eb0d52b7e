// The words that findings and Why share.
import { cutText } from "../../base/cut-text.js";
import type { Piece } from "./ledger/records.js";
import type { Step } from "./step.js";

const MAX_REMARK_LENGTH = 160;
const VERBS = {
  read: "read",
  write: "wrote",
  append: "appended to",
  mark: "marked",
  "failed-write": "failed to write",
};
const OPERATIONS = new Map([
  ["update", "updated"],
  ["delete", "deleted"],
  ["reset", "reset"],
  ["rollback", "rolled back"],
]);

export function who({ agent }: Step): string {
  return agent ?? "an unnamed agent";
}

/** `03:00:02`, in UTC. */
export function clock(time: number): string {
  return new Date(time).toISOString().slice(11, 19);
}

/** `at 03:00:02`, or `on line 7` for an event with no time. */
export function when(step: Step): string {
  const time = step.time;
  return time === undefined ? `on line ${step.line}` : `at ${clock(time)}`;
}

/** `results/research.json`, or `outline in state.json` for one key of a file. */
export function nameOf({ file, name, declared }: Piece): string {
  const isKey = declared ? declared.key !== undefined : file.pieces.some((other) => other.name && other.name !== name);
  return name !== undefined && isKey ? `${name} in ${file.path}` : file.path;
}

/** The same for a piece in every run, so that its findings make one. */
export function kindOf({ file, name }: Piece): string {
  return name ?? file.path.replace(/[\da-f-]{8,}|\d+/g, "#");
}

/** ` (rate limited)`, or nothing. */
export function remark(text: string | undefined): string {
  const line = text?.trim().split("\n")[0];
  if (!line) return "";
  return ` (${cutText(line, MAX_REMARK_LENGTH)})`;
}

/** `a`, `a and b`, `a, b and c`. */
export function listOf(names: readonly string[]): string {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}

/** `wrote`, `updated`. */
export function verbOf({ use }: Step): string {
  return (use?.kind === "write" ? OPERATIONS.get(use.op ?? "") : undefined) ?? VERBS[use?.kind ?? "write"];
}

/** What happened in a step: `researcher wrote results/research.json as partial (revision 3)`. */
export function labelOf(step: Step): string {
  const { use, action } = step;
  if (action === "unreadable") return "a line that is not a whole event";
  if (action === "oversized") return "a line that is too large to read";
  if (action === "fail") return `${who(step)} failed${remark(step.about)}`;
  if (action === "handoff") return `${who(step)} handed off to ${step.about}`;
  if (!use)
    return `${who(step)} ${/^(started|completed)$/.test(step.type ?? "") ? "" : "logged "}${step.type ?? "an event"}`;
  const revision = use.rev === undefined ? "" : ` (revision ${use.rev})`;
  if (use.op === "external") return `an outside edit of ${use.file} was recorded${revision}`;
  return `${who(step)} ${verbOf(step)} ${use.file}${use.status === "partial" ? " as partial" : ""}${revision}`;
}
