import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { visibleText } from "../../../base/visible-text.js";
import { quote, valueAt } from "../../../spec/problem.js";
import { IconButton } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { AddName } from "../form/name-input.js";
import { marked } from "../marks.js";

/** The texts of the `enum` at `path`. */
export function Choices({ path, name }: { path: JsonPath; name: string }): JSX.Element {
  const { written, store, blocked } = useEditor();
  const choices = valueAt(written, path) as string[];
  return (
    <div class="choices" {...marked(path)}>
      {choices.map((choice, index) => (
        <span class="chip">
          {visibleText(choice) || '""'}
          <IconButton
            icon="close"
            label={`Remove choice ${choice}`}
            disabled={blocked}
            onClick={() => store.apply([{ op: "remove", path: [...path, index] }])}
          />
        </span>
      ))}
      <AddName
        label={`choice of ${name}`}
        faultOf={(choice) => (choices.includes(choice) ? `${quote(choice)} is already there.` : undefined)}
        onAdd={(choice) => store.set([...path, choices.length], choice)}
      />
    </div>
  );
}
