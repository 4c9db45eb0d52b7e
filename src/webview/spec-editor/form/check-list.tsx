import type { ComponentChildren, JSX } from "preact";
import { useArrowKeys } from "../../kit/use-arrow-keys.js";
import { Line } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";

/** More names than this stand in columns. */
export const FEW_NAMES = 8;

interface CheckListProps {
  names: string[];
  isChosen: (name: string) => boolean;
  onChange: (name: string, checked: boolean) => void;
  caption?: (name: string) => ComponentChildren;
}

/** A check box for each name. They are one stop for Tab, since a fleet can have dozens. */
export function CheckList({ names, isChosen, onChange, caption }: CheckListProps): JSX.Element {
  const { blocked } = useEditor();
  const arrowKeys = useArrowKeys("input", names.length > FEW_NAMES ? "picture" : "list");
  if (names.length === 0) return <div class="muted">There are none to choose from yet.</div>;
  return (
    <div class={names.length > FEW_NAMES ? "check-list many" : "check-list"} role="toolbar" {...arrowKeys}>
      {names.map((name) => (
        <label key={name}>
          <input
            type="checkbox"
            disabled={blocked}
            checked={isChosen(name)}
            onChange={({ currentTarget }) => onChange(name, currentTarget.checked)}
          />
          {caption ? caption(name) : <Line text={name} />}
        </label>
      ))}
    </div>
  );
}
