import type { RunSummary } from "../../runtime/typescript/api.js";
import { summaryText } from "../../runtime/typescript/summary-text.js";
import type { Rights } from "./rights.js";
import { SECTION_PIECES } from "./section-rights.js";

/** A run's summary without the pieces, sections and errors that a reader may not see. */
export function visibleSummary({ runId, truncated, ...all }: RunSummary, rights: Rights): RunSummary {
  const agents = all.agents.map((each) => (rights.isHiddenInProse(each.error ?? "") ? { ...each, error: null } : each));
  const pieces = all.pieces.filter(({ piece }) => rights.readable.has(piece));
  const sections = Object.entries(all.sections ?? {}).filter(([name]) =>
    rights.readable.has(SECTION_PIECES.get(name) ?? ""),
  );
  const facts = { runId, truncated, agents, pieces };
  return { ...facts, text: [summaryText(facts), ...sections.map(([, { text }]) => text)].join("\n") };
}
