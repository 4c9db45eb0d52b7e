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
  const canFill = schema !== undefined && concurrency !== "append-only" && valueAt(written, path) === undefined;
  return (
    <>
      <ValueInput
        {...{ path, id, describedBy }}
        notation={format === "text" ? TEXT : JSON_VALUE}
        placeholder={
          concurrency === "append-only" ? "No records" : "None: reading it before the first write is an error"
        }
        multiline
      />
      {canFill && (
        <button
          type="button"
          class="link"
          disabled={blocked}
          onClick={() => {
            store.set(path, sampleValue(schema, spec.$defs));
            document.getElementById(id ?? "")?.focus();
          }}
        >
          Fill in from the schema
        </button>
      )}
    </>
  );
}
