import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { isNamed } from "../../../spec/rules/names.js";
import { Tabs } from "../../kit/tabs.js";
import { useEditor } from "../editor.js";
import { JSON_VALUE, type Notation, ValueInput } from "../form/value-input.js";
import { SampleBox } from "./sample-box.js";
import { SchemaNode } from "./schema-node.js";

const MODES = [
  { value: "fields", label: "Fields" },
  { value: "raw", label: "JSON Schema" },
  { value: "sample", label: "From a sample" },
] as const;

const RAW: Notation = { ...JSON_VALUE, print: (value) => JSON.stringify(value, null, 2) ?? "" };

/** The schema at `path`: built from fields, written as JSON, or drawn from a sample value. */
export function SchemaEditor({ path }: { path: JsonPath }): JSX.Element {
  const { store } = useEditor();
  const [mode, setMode] = useState<(typeof MODES)[number]["value"]>("fields");
  // Leaving out a schema that has a name would remove the name too.
  const whenEmpty = isNamed(path) ? {} : undefined;
  return (
    <div class="schema-editor">
      <Tabs label="How to edit the schema" options={MODES} value={mode} onChange={setMode} />
      {mode === "fields" && <SchemaNode path={path} name="the value" onEditRaw={() => setMode("raw")} />}
      {mode === "raw" && (
        <ValueInput
          {...{ path, whenEmpty }}
          notation={RAW}
          label="JSON Schema"
          placeholder='{ "type": "string" }'
          multiline
        />
      )}
      {mode === "sample" && (
        <SampleBox
          onSchema={(schema) => {
            store.set(path, schema);
            setMode("fields");
          }}
        />
      )}
    </div>
  );
}
