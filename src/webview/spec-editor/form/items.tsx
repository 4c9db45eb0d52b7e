import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { valueAt } from "../../../spec/problem.js";
import { Icon, IconButton } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { Fields } from "./fields.js";
import { Findings } from "./findings.js";
import { Editable } from "./parts.js";
import { marked } from "../marks.js";
import { shapeAt, starterOf } from "./shape.js";

interface ItemsProps {
  path: JsonPath;
  noun?: string;
  /** What can be added. */
  starters?: { label: string; value: unknown }[];
  senselessIn?: (item: unknown) => string[];
}

/** A list of objects. */
export function Items({ path, noun = "item", starters, senselessIn }: ItemsProps): JSX.Element {
  const { written, store, blocked, findingsUnder } = useEditor();
  const list = valueAt(written, path);
  const items: unknown[] = Array.isArray(list) ? list : [];
  return (
    <div {...marked(path)}>
      <Findings findings={findingsUnder(path).filter((finding) => finding.path.length === path.length)} />
      {items.map((item, index) => (
        <div class="card item" role="group" aria-label={`${noun} ${index + 1}`} {...marked([...path, index])}>
          <div>
            <Fields path={[...path, index]} senseless={senselessIn?.(item)} />
          </div>
          <IconButton
            icon="trash"
            label={`Remove ${noun} ${index + 1}`}
            disabled={blocked}
            onClick={() => store.apply([{ op: "remove", path: [...path, index] }])}
          />
        </div>
      ))}
      <Editable class="buttons">
        {(starters ?? [{ label: noun, value: starterOf(shapeAt([...path, 0])) }]).map(({ label, value }) => (
          <button type="button" onClick={() => store.set([...path, items.length], value)}>
            <Icon name="add" /> Add {label}
          </button>
        ))}
      </Editable>
    </div>
  );
}
