import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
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

  const choose = (value: string): void => {
    const isShared = value.startsWith(SHARED);
    const changed = isShared ? withKind(schema, "shared", value.slice(SHARED.length)) : withKind(schema, value as Kind);
    const isNeedless = path.length === 3 && path[0] === "state" && Object.keys(changed).length === 0;
    store.set(path, isNeedless ? undefined : changed);
  };

  return (
    <select
      aria-label={`Type of ${name}`}
      disabled={blocked || kind === "custom"}
      value={kind === "shared" ? SHARED + current : kind}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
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
