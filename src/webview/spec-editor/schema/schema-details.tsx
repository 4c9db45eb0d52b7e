import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { withNullable } from "../../../spec/design/schema-changes.js";
import { isNullable, keywordsOf, kindOf, KINDS, otherKeywords } from "../../../spec/design/schema-kind.js";
import { valueAt } from "../../../spec/problem.js";
import { useEditor } from "../editor.js";
import { Switch } from "../form/controls.js";
import { Editable } from "../form/parts.js";
import { marked } from "../marks.js";
import { keywordShape, labelOf } from "../form/shape.js";
import { NUMBER, TEXT, ValueInput } from "../form/value-input.js";

/** A schema's description and limits. */
export function SchemaDetails({ path }: { path: JsonPath }): JSX.Element {
  const { written, store } = useEditor();
  const schema = valueAt(written, path);
  const kind = kindOf(schema);
  const keywords = keywordsOf(schema);
  // The schema `false` has nowhere to put a description.
  const plainKeywords = schema === false ? [] : ["description", ...KINDS[kind].limits];
  const mayBeNull = keywords.type !== undefined && !["choice", "shared", "custom"].includes(kind);
  const mayBeClosed = kind === "group" && !otherKeywords(schema).includes("additionalProperties");

  return (
    <Editable class="schema-details">
      {plainKeywords.map((keyword) => {
        const shape = keywordShape(keyword);
        const at = [...path, keyword];
        const isSwitch = shape.type === "boolean";
        return (
          <label key={keyword} class={isSwitch ? "check" : keyword} title={shape.description} {...marked(at)}>
            {isSwitch && <Switch path={at} shape={shape} />}
            {labelOf(keyword)}
            {!isSwitch && <ValueInput path={at} notation={shape.type === "string" ? TEXT : NUMBER} />}
          </label>
        );
      })}
      {mayBeNull && (
        <label class="check">
          <input
            type="checkbox"
            checked={isNullable(schema)}
            onChange={({ currentTarget }) => store.set(path, withNullable(schema, currentTarget.checked))}
          />
          May be null
        </label>
      )}
      {mayBeClosed && (
        <label class="check">
          <Switch path={[...path, "additionalProperties"]} shape={{ default: true }} />
          Allow other fields
        </label>
      )}
    </Editable>
  );
}
