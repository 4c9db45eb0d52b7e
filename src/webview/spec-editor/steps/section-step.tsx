import type { ComponentChildren, FunctionComponent, JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { isObject } from "../../../runtime/typescript/json-value.js";
import type { Spec } from "../../../spec/definition.js";
import type { CoordinationName } from "../../../spec/design/coordination.js";
import { useEditor } from "../editor.js";
import { Findings } from "../form/findings.js";
import { Editable, Prose } from "../form/parts.js";
import { marked } from "../marks.js";
import { shapeAt } from "../form/shape.js";
import type { Page } from "../page.js";

interface SectionStep<Name extends CoordinationName> extends Pick<Page, "label" | "heading" | "why"> {
  id: Name;
  icon: string;
  /** The label of its switch. */
  use: string;
  /** What switching it on gives, before anything is changed. */
  defaults: string;
  summary: (section: NonNullable<Spec[Name]>) => string;
  Form: FunctionComponent;
}

/** The step of a section that `{}` switches on. */
export function sectionStep<Name extends CoordinationName>(step: SectionStep<Name>): Page {
  const { id, use, defaults, summary, Form } = step;

  function Body(): JSX.Element {
    const { written, store, findingsUnder } = useEditor();
    const isOn = written[id] !== undefined;
    return (
      <>
        <Editable class="section-switch">
          <label {...marked([id])}>
            <input
              type="checkbox"
              checked={isOn}
              onChange={({ currentTarget }) => store.set([id], currentTarget.checked ? {} : undefined)}
            />
            {use}
          </label>
        </Editable>
        {isObject(written[id]) ? <Form /> : <Findings findings={findingsUnder([id])} />}
        {!isOn && (
          <p class="muted">
            <Prose text={defaults} /> A fleet that does without it can go on to the next step.
          </p>
        )}
      </>
    );
  }

  return {
    ...step,
    Body,
    shows: (path) => path[0] === id,
    progress: ({ spec }) => {
      const section = spec[id];
      return section ? { state: "answered", summary: summary(section) } : { state: "optional", summary: "off" };
    },
  };
}

interface TableHeadingProps {
  path: JsonPath;
  children: ComponentChildren;
}

/** The heading of a list or table of a section, with the way back to its default once that has been changed. */
export function TableHeading({ path, children }: TableHeadingProps): JSX.Element {
  const { leftOut, store, blocked } = useEditor();
  const isDefault = leftOut.some((each) => each.path.join() === path.join());
  return (
    <>
      <h2>{children}</h2>
      <p class="muted">
        <Prose text={`${shapeAt(path).description?.split(". ")[0]}. `} />
        {isDefault ? (
          "What you see is the default. Your first change writes it into the spec."
        ) : (
          <button type="button" class="link" disabled={blocked} onClick={() => store.set(path, undefined)}>
            Go back to the default
          </button>
        )}
      </p>
    </>
  );
}
