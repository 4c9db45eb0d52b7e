import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { valueAt } from "../../../spec/problem.js";
import { isWithin, useEditor, useFold } from "../editor.js";
import { SchemaEditor } from "../schema/schema-editor.js";
import { AgentPicker, Choice, type ControlProps, Switch } from "./controls.js";
import { Entries } from "./entries.js";
import { Findings } from "./findings.js";
import { InitialValue } from "./initial-value.js";
import { Items } from "./items.js";
import { FoldButton, marked, Prose } from "./parts.js";
import { holdsSchema, isRequired, labelOf, type Shape, shapeAt } from "./shape.js";
import { JSON_VALUE, NUMBER, TEXT, ValueInput } from "./value-input.js";

interface Control {
  fits: (shape: Shape, name: unknown) => boolean;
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
  { fits: (_, name) => name === "writers" || name === "readers", Input: AgentPicker, size: "group" },
  { fits: (shape, name) => name === "initial" && !shape.type, Input: InitialValue, size: "long" },
  { fits: (_, name) => name === "description", Input: Box, size: "long" },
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
  const { Input, size } = CONTROLS.find(({ fits }) => fits(shape, path.at(-1))) ?? ANY_VALUE;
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
        {explanation ?? <Prose text={shape.description} />}
      </div>
      <div class="control">
        <Input path={path} shape={shape} id={id} describedBy={`${id}-help`} />
        {size !== "section" && <Findings findings={findingsUnder(path)} />}
      </div>
    </div>
  );
}

/** The fields of the object at `path`, but for those that are edited elsewhere. */
export function Fields({ path, except = [] }: { path: JsonPath; except?: readonly string[] }): JSX.Element {
  const names = Object.keys(shapeAt(path).properties ?? {});
  const { findingsUnder } = useEditor();
  const strays = findingsUnder(path).filter((finding) => !names.includes(String(finding.path[path.length])));
  return (
    <>
      <Findings findings={strays} />
      <div class="fields">
        {names
          .filter((name) => !except.includes(name))
          .map((name) => (
            <Field key={name} path={[...path, name]} />
          ))}
      </div>
    </>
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
