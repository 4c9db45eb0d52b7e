import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { Entries } from "../form/entries.js";
import type { Page } from "../page.js";

export const memoryStep: Page = {
  id: "memory",
  label: "Memory",
  heading: "Which knowledge should be indexed in memory, instead of being overwritten each run?",
  why: "A file holds its latest value alone, so what one run learns is gone by the next unless it is collected.",
  Body: Memory,
  shows: (path) => path[0] === "memory",
  progress: ({ spec }) => {
    const count = Object.keys(spec.memory).length;
    return count > 0
      ? { state: "answered", summary: countOf(count, "collection") }
      : { state: "optional", summary: "no collections" };
  },
};

function Memory(): JSX.Element {
  return (
    <>
      <h2>Collections</h2>
      <p class="muted">Add one for each kind of lesson that later runs should find. Many fleets need none.</p>
      <Entries path={["memory"]} noun="collection" example="lessons" opensNew />
    </>
  );
}
