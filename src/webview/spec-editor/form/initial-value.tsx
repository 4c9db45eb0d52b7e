import type { JSX } from "preact";
import { sampleValue } from "../../../spec/design/sample-value.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { valueAt } from "../../../spec/problem.js";
import { useEditor } from "../editor.js";
import type { ControlProps } from "./controls.js";
import { JSON_VALUE, TEXT, ValueInput } from "./value-input.js";

/** A piece's `initial`: plain text for a text piece, and otherwise JSON that the schema can fill in. */
export function InitialValue({ path, id, describedBy }: ControlProps): JSX.Element {
  const { written, spec, store, blocked } = useEditor();
  const { format, schema, concurrency } = keywordsOf(valueAt(written, path.slice(0, -1)));
  const isSet = valueAt(written, path) !== undefined;
  const unset = concurrency === "append-only" ? "No records" : "None: reading it before the first write is an error";
  const shape = schema ?? (format === "text" ? { type: "string" } : undefined);
  const canFill = !isSet && shape !== undefined && concurrency !== "append-only";
  return (
    <>
      <ValueInput
        {...{ path, id, describedBy }}
        notation={format === "text" ? TEXT : JSON_VALUE}
        placeholder={isSet ? "Empty text" : unset}
        multiline
      />
      {canFill && (
        <button
          type="button"
          class="link"
          disabled={blocked}
          onClick={() => {
            store.set(path, sampleValue(shape, spec.$defs, ""));
            document.getElementById(id ?? "")?.focus();
          }}
        >
          {schema === undefined ? "Start as empty text" : "Fill in from the schema"}
        </button>
      )}
    </>
  );
}
