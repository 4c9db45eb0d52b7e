import { countOf } from "../../base/quantities.js";
import type { WrittenSpec } from "../../spec/definition.js";
import type { Comment } from "../../spec/infer/commented-text.js";
import { draftPhases, draftStatuses } from "./draft-moves.js";
import type { LogFacts } from "./log-facts.js";
import type { SectionTrace } from "./section-traces.js";

/** What a spec would say for a section to keep these files. The other sections let every agent write by default. */
export function draftSection({ at, settings, writers }: SectionTrace, facts: LogFacts): object {
  if (at[0] === "memory") return { writers, ...settings };
  return { ...settings, ...(at[0] === "tasks" && draftStatuses(facts)), ...(at[0] === "phases" && draftPhases(facts)) };
}

/** The sections that left these traces. A section that has been in several places gets the one with the most files. */
export function draftSections(
  traces: readonly SectionTrace[],
  facts: LogFacts,
  comments: Comment[],
): Partial<WrittenSpec> {
  const chosen = new Map(
    traces.toSorted((a, b) => a.files.length - b.files.length).map((each) => [each.at.join(), each]),
  );
  const drafts = [...chosen.values()].map((trace) => ({ ...trace, draft: draftSection(trace, facts) }));
  for (const { at, files, draft } of drafts) {
    const text = `Guess: the accessors kept ${countOf(files.length, "file")} like ${files[0]} for this. Put back any settings that were not the defaults.`;
    comments.push({ path: at, text });
    for (const field of ["statuses", "states"].filter((each) => each in draft)) {
      comments.push({ path: [...at, field], text: "Guess: from the moves in the log. Add any that were never made." });
    }
  }
  const byName = (some: typeof drafts): object => Object.fromEntries(some.map(({ at, draft }) => [at.at(-1)!, draft]));
  const memory = drafts.filter(({ at }) => at[0] === "memory");
  return {
    ...(memory.length > 0 && { memory: byName(memory) as WrittenSpec["memory"] }),
    ...byName(drafts.filter(({ at }) => at[0] !== "memory")),
  };
}
