import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { EVERY_AGENT } from "../../../spec/definition.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { ownerOfNamesAt } from "../../../spec/places.js";
import { valueAt } from "../../../spec/problem.js";
import { useEditor } from "../editor.js";
import { Choice, type ControlProps } from "./controls.js";
import { Editable } from "./parts.js";

/** The names that are declared at `owner`, such as the spec's agents or its statuses. */
export function useNamesAt(owner: JsonPath | undefined): string[] {
  const { written } = useEditor();
  return owner ? Object.keys(keywordsOf(valueAt(written, owner))) : [];
}

/** One of the names that another part of the spec declares. */
export function NameChoice(props: ControlProps): JSX.Element {
  return <Choice {...props} shape={{ ...props.shape, enum: useNamesAt(ownerOfNamesAt(props.path)) }} />;
}

/** A list of such names. It keeps the order in which they were chosen. */
export function NamePicker({ path }: { path: JsonPath }): JSX.Element {
  const { written, store } = useEditor();
  const list = valueAt(written, path);
  const chosen = Array.isArray(list) ? list.filter((name) => typeof name === "string") : [];
  return (
    <CheckList
      names={useNamesAt(ownerOfNamesAt([...path, 0]))}
      chosen={chosen}
      onChange={(name, checked) =>
        store.set(path, checked ? [...chosen, name] : chosen.filter((each) => each !== name))
      }
    />
  );
}

/** The phases that may follow one. A new move is open to every writer. */
export function MovePicker({ path }: { path: JsonPath }): JSX.Element {
  const { store } = useEditor();
  return (
    <CheckList
      names={useNamesAt(path.slice(0, -2))}
      chosen={useNamesAt(path)}
      onChange={(name, checked) => store.set([...path, name], checked ? [EVERY_AGENT] : undefined)}
    />
  );
}

interface CheckListProps {
  names: string[];
  chosen: string[];
  onChange: (name: string, checked: boolean) => void;
}

/** A chosen name that is not declared is shown too, so that it can be taken out. */
function CheckList({ names, chosen, onChange }: CheckListProps): JSX.Element {
  const all = [...new Set([...names, ...chosen])];
  return (
    <Editable class="check-list">
      {all.length === 0 && <span class="muted">There are none to choose from yet.</span>}
      {all.map((name) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ currentTarget }) => onChange(name, currentTarget.checked)}
          />
          {name}
        </label>
      ))}
    </Editable>
  );
}
