import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import "./clipped-name.css";

const MAX_WHOLE_LENGTH = 16;
/** Only ASCII is set apart, since a cut could break up a character or turn right-to-left text round. */
const ENDING = /(\/[\w.-]{1,26}|[-_.]\w{1,4}|\w{4})$/;

/** A name or path that gives up its middle for want of room, since `worker-17` differs from its kin at the end. */
export function ClippedName({ name, title }: { name: string; title?: string }): JSX.Element {
  const shown = visibleText(name);
  const cut = shown.length > MAX_WHOLE_LENGTH ? shown.search(ENDING) : -1;
  return (
    <span class={cut > 0 ? "clipped-name cut" : "clipped-name"} title={title ?? shown}>
      {cut > 0 ? [<span>{shown.slice(0, cut)}</span>, <span>{shown.slice(cut)}</span>] : shown}
    </span>
  );
}
