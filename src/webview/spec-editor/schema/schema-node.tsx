import type { ComponentChildren, JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import {
  fieldRenameEdits,
  fieldsOf,
  requiredOf,
  withField,
  withoutField,
  withRequired,
} from "../../../spec/design/schema-changes.js";
import { kindOf, KINDS, otherKeywords } from "../../../spec/design/schema-kind.js";
import { quote, valueAt } from "../../../spec/problem.js";
import { IconButton } from "../../kit/icon.js";
import { isWithin, useEditor, useFold } from "../editor.js";
import { FindingsMark } from "../form/findings.js";
import { MoveButtons } from "../form/move-buttons.js";
import { AddName, NameInput } from "../form/name-input.js";
import { marked } from "../marks.js";
import { Choices } from "./choices.js";
import { KindSelect } from "./kind-select.js";
import { SchemaDetails } from "./schema-details.js";

interface NodeProps {
  path: JsonPath;
  /** What its controls are named after. */
  name: string;
  onEditRaw: () => void;
}

/** One row of the field builder, and below it the rows of what it holds. */
export function SchemaNode(
  props: NodeProps & { head?: ComponentChildren; tail?: ComponentChildren; actions?: ComponentChildren },
): JSX.Element {
  const { path, name, onEditRaw, head, tail, actions } = props;
  const { written, findingsUnder } = useEditor();
  const schema = valueAt(written, path);
  const kind = kindOf(schema);
  const limits: readonly unknown[] = KINDS[kind].limits;
  const [open, setOpen] = useFold((place) => isWithin(place, path) && limits.includes(place[path.length]));
  const others = otherKeywords(schema);
  const inner = (keyword: string, label: string): JSX.Element => (
    <SchemaNode
      path={[...path, keyword]}
      name={`${label.toLowerCase()} of ${name}`}
      head={<span class="row-label">{label}</span>}
      onEditRaw={onEditRaw}
    />
  );

  return (
    <div class="schema-node" {...marked(path)}>
      <div class="schema-row">
        {head ?? <span class="row-label">The value</span>}
        <KindSelect path={path} name={name} />
        {tail}
        <span class="row-end">
          <FindingsMark findings={findingsUnder(path).filter((finding) => finding.path.length <= path.length + 1)} />
          <IconButton icon="settings" label={`Details of ${name}`} pressed={open} onClick={() => setOpen(!open)} />
          {actions}
        </span>
      </div>
      <div class="schema-inside">
        {open && <SchemaDetails path={path} />}
        {(others.length > 0 || kind === "custom") && (
          <div class="muted">
            {others.length > 0 && `Also has ${others.join(", ")}. `}
            <button type="button" class="link" onClick={onEditRaw}>
              Edit as JSON Schema
            </button>
          </div>
        )}
        {kind === "choice" && <Choices path={[...path, "enum"]} name={name} />}
        {kind === "list" && inner("items", "Each item")}
        {kind === "map" && inner("additionalProperties", "Each value")}
        {kind === "group" && <GroupFields {...{ path, name, onEditRaw }} />}
      </div>
    </div>
  );
}

function GroupFields({ path, name, onEditRaw }: NodeProps): JSX.Element {
  const { written, store, blocked } = useEditor();
  const schema = valueAt(written, path);
  const fields = Object.keys(fieldsOf(schema));
  const faultOf = (field: string): string | undefined => {
    if (field === "") return "A name cannot be empty.";
    return fields.includes(field) ? `${quote(field)} is already there.` : undefined;
  };

  return (
    <>
      {fields.map((field) => (
        <SchemaNode
          path={[...path, "properties", field]}
          name={field}
          onEditRaw={onEditRaw}
          actions={
            <>
              <MoveButtons path={[...path, "properties", field]} />
              <IconButton
                icon="trash"
                label={`Remove field ${field}`}
                disabled={blocked}
                onClick={() => store.set(path, withoutField(schema, field))}
              />
            </>
          }
          head={
            <NameInput
              name={field}
              label={`Name of field ${field}`}
              faultOf={faultOf}
              onRename={(next) => store.apply(fieldRenameEdits(schema, path, field, next))}
            />
          }
          tail={
            <label>
              <input
                type="checkbox"
                aria-label={`${field} is required`}
                disabled={blocked}
                checked={requiredOf(schema).includes(field)}
                onChange={({ currentTarget }) => store.set(path, withRequired(schema, field, currentTarget.checked))}
              />
              required
            </label>
          }
        />
      ))}
      <AddName
        label={`field of ${name}`}
        faultOf={faultOf}
        onAdd={(field) => store.set(path, withField(schema, field))}
      />
    </>
  );
}
