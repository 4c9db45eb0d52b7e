import type { ComponentChildren, JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { IconButton } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { EntryHead } from "../form/entries.js";
import { Findings } from "../form/findings.js";
import { useNamesAt } from "../form/name-pickers.js";
import { marked } from "../form/parts.js";

interface StateRowProps {
  path: JsonPath;
  noun: string;
  /** Controls that stand in the row of its name. */
  beside?: ComponentChildren;
  children: ComponentChildren;
}

/** A status or a phase. Their order has a meaning, so each can be moved. */
export function StateRow({ path, noun, beside, children }: StateRowProps): JSX.Element {
  const { store, blocked, findingsUnder } = useEditor();
  const name = String(path.at(-1));
  const names = useNamesAt(path.slice(0, -1));

  const mover = (direction: "up" | "down", to: number): JSX.Element => {
    const move = ({ currentTarget }: MouseEvent): void => {
      // Rows are known by position, so the focus is sent to where this one will be.
      const rows = (currentTarget as Element).closest(".entries")?.querySelectorAll(":scope > .entry");
      const isAtEnd = to === 0 || to === names.length - 1;
      const arrow = isAtEnd === (direction === "up") ? "down" : "up";
      rows?.[to]?.querySelector<HTMLElement>(`button:has(.codicon-arrow-${arrow})`)?.focus();
      store.apply([{ op: "move", path, to }]);
    };
    const disabled = blocked || names[to] === undefined;
    return (
      <IconButton icon={`arrow-${direction}`} label={`Move ${name} ${direction}`} disabled={disabled} onClick={move} />
    );
  };

  return (
    <div class="entry state-row" role="group" aria-label={`${noun} ${name}`} {...marked(path)}>
      <EntryHead
        path={path}
        noun={noun}
        after={
          <>
            {beside}
            {mover("up", names.indexOf(name) - 1)}
            {mover("down", names.indexOf(name) + 1)}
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

interface LineProps {
  path: JsonPath;
  /** What is shown, and what a screen reader says, which has to tell the rows apart. */
  caption: string;
  label: string;
  children: ComponentChildren;
}

/** One line of check boxes under a status or a phase. */
export function Line({ path, caption, label, children }: LineProps): JSX.Element {
  return (
    <div class="line" role="group" aria-label={label} {...marked(path)}>
      <span class="muted">{caption}</span>
      {children}
    </div>
  );
}
