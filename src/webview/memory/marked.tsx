import type { JSX } from "preact";
import { visibleLines } from "../../base/visible-text.js";
import type { MarkedText } from "../../fleet/views/memory/memory-view-types.js";

/** A memory's text with the query's words marked. */
export function Marked({ text }: { text: MarkedText }): JSX.Element {
  return (
    <>
      {text.map((stretch, index) =>
        index % 2 === 1 ? <mark key={index}>{visibleLines(stretch)}</mark> : visibleLines(stretch),
      )}
    </>
  );
}
