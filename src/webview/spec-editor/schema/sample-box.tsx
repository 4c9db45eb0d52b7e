import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { JsonSchema } from "../../../spec/definition.js";
import { readSamples } from "../../../spec/design/samples.js";
import { schemaOfSamples } from "../../../spec/infer/schema-of.js";
import { Editable } from "../form/parts.js";

export function SampleBox({ onSchema }: { onSchema: (schema: JsonSchema) => void }): JSX.Element {
  const [text, setText] = useState("");
  const [fault, setFault] = useState<string>();
  const use = (): void => {
    const { values, fault } = readSamples(text);
    setFault(fault);
    if (!fault) onSchema(schemaOfSamples(values));
  };
  return (
    <Editable class="sample-box">
      <textarea
        class="mono"
        rows={6}
        value={text}
        spellcheck={false}
        aria-label="Sample value"
        aria-invalid={fault !== undefined}
        data-uncommitted
        placeholder={'Paste a value as JSON, such as { "claim": "Rye ferments faster", "confidence": 0.8 }'}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      {fault && (
        <div class="error" role="alert">
          {fault}
        </div>
      )}
      <div class="buttons">
        <button type="button" class="primary" onClick={use}>
          Use This Sample
        </button>
        <span class="muted">
          It replaces the schema. With several samples, one a line, fields that some lack are optional.
        </span>
      </div>
    </Editable>
  );
}
