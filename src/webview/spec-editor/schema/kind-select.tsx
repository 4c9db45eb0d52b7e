import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { sameJson } from "../../../runtime/typescript/json-value.js";
import { withKind } from "../../../spec/design/schema-changes.js";
import { keywordsOf, type Kind, kindOf, KINDS, sharedName } from "../../../spec/design/schema-kind.js";
import { valueAt } from "../../../spec/problem.js";
import { useEditor } from "../editor.js";

const SHARED = "shared:";

/** A custom schema cannot be changed here, since any kind would contradict the keywords that make it custom. */
export function KindSelect({ path, name }: { path: JsonPath; name: string }): JSX.Element {
  const { written, store, blocked } = useEditor();
  const schema = valueAt(written, path);
  const kind = kindOf(schema);
  const current = sharedName(schema);
  const shared = new Set([...Object.keys(keywordsOf(written.$defs)), ...(current === undefined ? [] : [current])]);
  const offered = Object.entries(KINDS).filter(([id]) => id !== "shared" && (id !== "custom" || kind === "custom"));

  // The arrow keys choose each kind on the way, which must not cost the fields or limits of the one that they left.
  const browsing = useRef<{ from: unknown; reached: unknown }>();
  const choose = (value: string): void => {
    const from = browsing.current && sameJson(browsing.current.reached, schema) ? browsing.current.from : schema;
    const changed = value.startsWith(SHARED)
      ? withKind(from, "shared", value.slice(SHARED.length))
      : withKind(from, value as Kind);
    const isNeedless = path.length === 3 && path[0] === "state" && Object.keys(changed).length === 0;
    const reached = value === optionOf(from) ? from : isNeedless ? undefined : changed;
    browsing.current = { from, reached };
    store.set(path, reached);
  };

  return (
    <select
      aria-label={`Type of ${name}`}
      disabled={blocked || kind === "custom"}
      value={optionOf(schema)}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
      onBlur={() => (browsing.current = undefined)}
    >
      {offered.map(([id, { label }]) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
      {shared.size > 0 && (
        <optgroup label="Shared schemas">
          {[...shared].map((each) => (
            <option value={SHARED + each}>{each}</option>
          ))}
        </optgroup>
      )}
    </select>
  );
}

function optionOf(schema: unknown): string {
  const kind = kindOf(schema);
  return kind === "shared" ? SHARED + sharedName(schema) : kind;
}
