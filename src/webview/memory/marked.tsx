import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import type { MarkedText } from "../../fleet/views/memory/memory-view-types.js";

/** A memory's text with the query's words marked. Line breaks and tabs stay, and other controls are spelt out. */
export function Marked({ text }: { text: MarkedText }): JSX.Element {
  const inert = (stretch: string): string => stretch.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, visibleText);
  return (
    <>{text.map((stretch, index) => (index % 2 === 1 ? <mark key={index}>{inert(stretch)}</mark> : inert(stretch)))}</>
  );
}
