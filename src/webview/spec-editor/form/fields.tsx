import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { isRequired, ownerOfNamesAt } from "../../../spec/places.js";
import { valueAt } from "../../../spec/problem.js";
import { isWithin, useEditor, useFold } from "../editor.js";
import { SchemaEditor } from "../schema/schema-editor.js";
import { Choice, type ControlProps, Switch } from "./controls.js";
import { Entries } from "./entries.js";
import { Findings } from "./findings.js";
import { InitialValue } from "./initial-value.js";
import { Items } from "./items.js";
import { AgentPicker, NameChoice, NamePicker } from "./name-pickers.js";
import { FoldButton, Prose } from "./parts.js";
import { marked } from "../marks.js";
import { holdsSchema, labelOf, type Shape, shapeAt } from "./shape.js";
import { JSON_VALUE, NUMBER, TEXT, ValueInput } from "./value-input.js";

interface Control {
  fits: (shape: Shape, path: JsonPath) => boolean;
  Input: (props: ControlProps) => JSX.Element;
  /** `short` and `long` are one labelled element, of which short ones share a row. A `section` shows its own findings. */
  size: "short" | "long" | "group" | "section";
}

function Box({ path, shape, id, describedBy }: ControlProps): JSX.Element {
  const notation = shape.type === "string" ? TEXT : NUMBER;
  const whenEmpty = isRequired(path) && notation === TEXT ? "" : undefined;
  return <ValueInput {...{ path, id, describedBy, notation, whenEmpty }} placeholder={TEXT.print(shape.default)} />;
}

/** A field with one possible value has a box only while it is wrong. */
function Constant(props: ControlProps): JSX.Element {
  const value = valueAt(useEditor().written, props.path);
  return value === props.shape.const ? <output id={props.id}>{TEXT.print(value)}</output> : <Box {...props} />;
}

const ANY_VALUE: Control = {
  fits: () => true,
  Input: (props) => <ValueInput {...props} notation={JSON_VALUE} multiline />,
  size: "long",
};

/** The first that fits a field's shape edits it. */
const CONTROLS: readonly Control[] = [
  { fits: holdsSchema, Input: (props) => <SchemaEditor {...props} />, size: "group" },
  { fits: (_, path) => ownerOfNamesAt([...path, 0])?.[0] === "agents", Input: AgentPicker, size: "group" },
  { fits: (_, path) => ownerOfNamesAt([...path, 0]) !== undefined, Input: NamePicker, size: "group" },
  // A required name, such as that of the predicate that marks a subject, need not be declared.
  { fits: (_, path) => ownerOfNamesAt(path) !== undefined && !isRequired(path), Input: NameChoice, size: "short" },
  { fits: (shape, path) => path.at(-1) === "initial" && !shape.type, Input: InitialValue, size: "long" },
  { fits: (_, path) => path.at(-1) === "description" || path.at(-1) === "model", Input: Box, size: "long" },
  { fits: (shape) => shape.const !== undefined, Input: Constant, size: "short" },
  { fits: (shape) => shape.enum !== undefined, Input: Choice, size: "short" },
  { fits: ({ type }) => type === "boolean", Input: Switch, size: "short" },
  { fits: ({ type }) => type === "string" || type === "number" || type === "integer", Input: Box, size: "short" },
  { fits: (shape) => shape.properties !== undefined, Input: ({ path }) => <Fields path={path} />, size: "section" },
  {
    fits: (shape) => Boolean(shape.additionalProperties),
    Input: ({ path }) => <Entries path={path} noun="entry" />,
    size: "section",
  },
  { fits: ({ items }) => items?.properties !== undefined, Input: ({ path }) => <Items path={path} />, size: "section" },
];

/** What an explanation says for those who edit the text. Here a check box does it. */
const HOW_TO_WRITE_ALL = ', or `["*"]` for all';

interface FieldProps {
  path: JsonPath;
  label?: string;
  explanation?: string;
}

/** One field of the spec, with the label, explanation, choices and default that the spec's schema gives it. */
export function Field({ path, label = labelOf(path.at(-1)), explanation }: FieldProps): JSX.Element {
  const { findingsUnder } = useEditor();
  const id = useId();
  const shape = shapeAt(path);
  const { Input, size } = CONTROLS.find(({ fits }) => fits(shape, path)) ?? ANY_VALUE;
  const isGroup = size === "group" || size === "section";
  return (
    <div
      class={`field ${size}`}
      {...marked(path)}
      role={isGroup ? "group" : undefined}
      aria-label={isGroup ? label : undefined}
    >
      {isGroup ? <div class="label">{label}</div> : <label for={id}>{label}</label>}
      <div class="explanation" id={`${id}-help`}>
        {explanation ?? <Prose text={shape.description?.replace(HOW_TO_WRITE_ALL, "")} />}
      </div>
      <div class="control">
        <Input path={path} shape={shape} id={id} describedBy={`${id}-help`} />
        <LeaveOut path={path} label={label} />
        {size !== "section" && <Findings findings={findingsUnder(path)} />}
      </div>
    </div>
  );
}

/** For an optional part that emptying its boxes would not remove: a group with a required field, or a section's schema. */
function LeaveOut({ path, label }: { path: JsonPath; label: string }): JSX.Element | null {
  const { written, store, blocked } = useEditor();
  const shape = shapeAt(path);
  const lingers = shape.required?.length || (holdsSchema(shape) && path.at(-1) !== "schema");
  if (!lingers || isRequired(path) || valueAt(written, path) === undefined) return null;
  return (
    <button type="button" class="link" disabled={blocked} onClick={() => store.set(path, undefined)}>
      Remove “{label}”
    </button>
  );
}

interface FieldsProps {
  path: JsonPath;
  /** Those that are edited elsewhere. */
  except?: readonly string[];
  /** Those that have no effect as things stand. They are shown only if they are written. */
  senseless?: readonly string[];
}

/** The fields of the object at `path`. */
export function Fields({ path, except = [], senseless = [] }: FieldsProps): JSX.Element {
  const names = Object.keys(shapeAt(path).properties ?? {});
  const { written, findingsUnder } = useEditor();
  const hidden = [...except, ...senseless.filter((name) => valueAt(written, [...path, name]) === undefined)];
  const strays = findingsUnder(path).filter((finding) => !names.includes(String(finding.path[path.length])));
  return (
    <>
      <Findings findings={strays} />
      <SomeFields path={path} names={names.filter((name) => !hidden.includes(name))} />
    </>
  );
}

export function SomeFields({ path, names }: { path: JsonPath; names: readonly string[] }): JSX.Element {
  return (
    <div class="fields">
      {names.map((name) => (
        <Field key={name} path={[...path, name]} />
      ))}
    </div>
  );
}

/** Fields that most fleets leave alone. They unfold for a finding. */
export function FoldedFields({
  title,
  path,
  except = [],
}: {
  title: string;
  path: JsonPath;
  except?: string[];
}): JSX.Element {
  const holds = (place: JsonPath): boolean => isWithin(place, path) && !except.includes(String(place[path.length]));
  const troubled = useEditor()
    .findingsUnder(path)
    .some((finding) => holds(finding.path));
  const [open, setOpen] = useFold(holds, troubled);
  return (
    <section class="folded">
      <h2>
        <FoldButton open={open} onToggle={setOpen}>
          {title}
        </FoldButton>
      </h2>
      {open && <Fields path={path} except={except} />}
    </section>
  );
}
