import type { JsonPath } from "../../base/json-tree.js";
import { countOf } from "../../base/quantities.js";
import type { WrittenSpec } from "../../spec/definition.js";
import type { Comment } from "../../spec/infer/commented-text.js";
import type { SectionTrace } from "./section-traces.js";

/** What a spec would say for a section to keep these files. The other sections let every agent write by default. */
export function draftSection({ at, settings, writers }: SectionTrace): object {
  return at[0] === "memory" ? { writers, ...settings } : settings;
}

/** The sections that left these traces. A section that has been in several places gets the one with the most files. */
export function draftSections(traces: readonly SectionTrace[], comments: Comment[]): Partial<WrittenSpec> {
  const chosen = new Map(
    traces.toSorted((a, b) => a.files.length - b.files.length).map((each) => [each.at.join(), each]),
  );
  const entriesAt = (isWanted: (at: JsonPath) => boolean): [string, object][] =>
    [...chosen.values()].filter(({ at }) => isWanted(at)).map((each) => [String(each.at.at(-1)), draftSection(each)]);

  for (const { at, files } of chosen.values()) {
    const text = `Guess: the accessors kept ${countOf(files.length, "file")} like ${files[0]} for this. Put back any settings that were not the defaults.`;
    comments.push({ path: at, text });
  }
  const memory = entriesAt(([section]) => section === "memory");
  return {
    ...(memory.length > 0 && { memory: Object.fromEntries(memory) }),
    ...Object.fromEntries(entriesAt(([section]) => section !== "memory")),
  };
}
