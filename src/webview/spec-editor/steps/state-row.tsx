import type { ComponentChildren, JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { useEditor } from "../editor.js";
import { EntryHead } from "../form/entries.js";
import { Findings } from "../form/findings.js";
import { MoveButtons } from "../form/move-buttons.js";
import { marked } from "../marks.js";

interface StateRowProps {
  path: JsonPath;
  noun: string;
  /** Controls that stand in the row of its name. */
  beside?: ComponentChildren;
  children: ComponentChildren;
}

/** A status or a phase. Their order has a meaning, so each can be moved. */
export function StateRow({ path, noun, beside, children }: StateRowProps): JSX.Element {
  const { findingsUnder } = useEditor();
  const name = String(path.at(-1));

  return (
    <div class="entry state-row" role="group" aria-label={`${noun} ${name}`} {...marked(path)}>
      <EntryHead
        path={path}
        noun={noun}
        after={
          <>
            {beside}
            <MoveButtons path={path} />
          </>
        }
      />
      <div class="entry-body">
        {children}
        <Findings findings={findingsUnder(path)} />
      </div>
    </div>
  );
}

interface PickerLineProps {
  path: JsonPath;
  /** What is shown, and what a screen reader says, which has to tell the rows apart. */
  caption: string;
  label: string;
  children: ComponentChildren;
}

/** One line of check boxes under a status or a phase. */
export function PickerLine({ path, caption, label, children }: PickerLineProps): JSX.Element {
  return (
    <div class="line" role="group" aria-label={label} {...marked(path)}>
      <span class="muted">{caption}</span>
      {children}
    </div>
  );
}
