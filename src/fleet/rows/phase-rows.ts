import { orNothing } from "../../base/or-nothing.js";
import { quoteValue } from "../../log/query/edit-query.js";
import { valueAt } from "../../log/records/parse-json.js";
import { expandTemplate } from "../../runtime/typescript/path-template.js";
import { PHASE_CHANGED, PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { DEFAULT_RUN } from "../../runtime/typescript/run-file.js";
import { isPerRun } from "../state/coordinated-runs.js";
import type { Coordination } from "../state/coordination-state.js";
import type { LoggedMove } from "../state/logged-phases.js";
import { pagedRows } from "./paging.js";
import type { Address, Row, Summary, View } from "./row.js";
import { agoText, timeText } from "./wording.js";

export function phaseFacts(view: View, { phase, run }: Coordination): Summary | undefined {
  if (!phase) return undefined;
  const { name, since, agent, note, next } = phase;
  return {
    facts: [name, ...(agent === null ? [] : [agent]), ...(since === null ? [] : [agoText(since, view.now)])],
    details: [
      since === null ? `${name}, since the beginning` : `${name}, since ${timeText(since)}`,
      ...(note ? [`Note: ${note}`] : []),
      next.length > 0 ? `It can go to: ${next.join(", ")}` : "It is a final phase.",
    ],
    children: since === null ? undefined : "folded",
    query: movesQuery(view, run),
  };
}

/** The phase is one small file, so history rebuilds it like any other. */
export function pastPhaseFacts({ outline, snapshot }: View): Summary {
  const { template, initial } = outline.implied.find(({ name }) => name === PHASE_PIECE)!;
  const path = expandTemplate(template, { run: snapshot.run ?? DEFAULT_RUN });
  const isThis = (each: { path: string }): boolean => each.path === path;
  const file = snapshot.files.find(isThis);
  const text = snapshot.gaps.some(isThis) ? undefined : file ? file.content?.text : initial;
  const phase = orNothing(() => valueAt(JSON.parse(text ?? ""), "phase"));
  return {
    facts: [typeof phase === "string" ? phase : "unknown at this point"],
    details: ["The phase as it was then."],
  };
}

/** The moves so far, the oldest first. */
export function moveRows(view: View, parent: Address): Row[] {
  const { phase, run = "" } = view.snapshot.coordination ?? {};
  if (!phase) return [];
  const nameOf = ({ from, to }: LoggedMove): string => `${from} → ${to}`;
  const moveRow = (move: LoggedMove): Row => ({
    address: { kind: "move", name: move.id },
    label: nameOf(move),
    facts: [move.agent, move.time !== undefined && agoText(move.time, view.now), move.note].filter(
      (fact) => typeof fact === "string",
    ),
    details: [
      nameOf(move),
      ...(move.time === undefined ? [] : [timeText(move.time)]),
      ...(move.note ? [move.note] : []),
    ],
    icon: "arrow-small-right",
    query: `type:${PHASE_CHANGED} payload.event_id:${quoteValue(move.id)}`,
  });
  const rows = pagedRows(parent, phase.moves, { row: moveRow, name: nameOf });
  if (parent.page || !phase.mayLackMoves) return rows;
  const details = ["Only the end of the log is read here, so earlier moves may be missing."];
  const query = movesQuery(view, run);
  return [
    {
      address: { kind: "move", name: "" },
      label: "All moves in the log…",
      facts: [],
      details,
      icon: "ellipsis",
      query,
    },
    ...rows,
  ];
}

function movesQuery({ outline }: View, run: string): string {
  return `type:${PHASE_CHANGED}${isPerRun(outline, PHASE_PIECE) ? ` run:${quoteValue(run)}` : ""}`;
}
