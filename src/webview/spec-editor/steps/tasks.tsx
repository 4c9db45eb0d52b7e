import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { countOf } from "../../../base/quantities.js";
import { statusFlow } from "../../../spec/design/flows.js";
import { useEditor } from "../editor.js";
import { ChoiceBox } from "../form/controls.js";
import { Entries } from "../form/entries.js";
import { FoldedFields, SomeFields } from "../form/fields.js";
import { NamePicker } from "../form/name-pickers.js";
import { Prose } from "../form/parts.js";
import { marked } from "../marks.js";
import { shapeAt } from "../form/shape.js";
import { FlowPicture } from "../views/flow-picture.js";
import { sectionStep, TableHeading } from "./section-step.js";
import { PickerLine, StateRow } from "./state-row.js";

const STATUSES = ["tasks", "statuses"];
const SCHEMAS = ["input", "result"];
const FIRST = ["description", "writers", "readers"];

export const tasksStep = sectionStep({
  id: "tasks",
  label: "Tasks",
  icon: "project",
  heading: "Do agents take their work from a shared board?",
  why: "A list of jobs in a file gives one job to two agents, and loses the job of an agent that dies.",
  use: "Use a task board",
  defaults:
    "Agents then add, claim and complete tasks through `me.tasks`, and a dead agent's task returns to the board.",
  summary: ({ statuses }) => countOf(Object.keys(statuses).length, "status", "statuses"),
  Form: Tasks,
});

function Tasks(): JSX.Element {
  const { tasks } = useEditor().spec;
  const kinds = shapeAt([...STATUSES, "", "kind"]);
  return (
    <>
      <SomeFields path={["tasks"]} names={FIRST} />
      <TableHeading path={STATUSES}>Statuses and moves</TableHeading>
      {tasks && <FlowPicture flow={statusFlow(tasks)} label="The moves between statuses" />}
      <Entries path={STATUSES} noun="status" example="blocked" starter={() => ({ kind: "active" })} Row={StatusRow} />
      <dl class="meanings" aria-label="Kinds of status">
        {kinds.enum?.map((kind, index) => (
          <>
            <dt>{kind}</dt>
            <dd>
              <Prose text={kinds.enumDescriptions?.[index]} />
            </dd>
          </>
        ))}
      </dl>
      <h2>What a task carries</h2>
      <SomeFields path={["tasks"]} names={SCHEMAS} />
      <FoldedFields
        title="Lifetime, first status, attempts and lease"
        path={["tasks"]}
        except={[...FIRST, ...SCHEMAS, "statuses"]}
      />
    </>
  );
}

function StatusRow({ path, noun }: { path: JsonPath; noun: string }): JSX.Element {
  const name = String(path.at(-1));
  const [kind, next] = [
    [...path, "kind"],
    [...path, "next"],
  ];
  return (
    <StateRow
      path={path}
      noun={noun}
      beside={
        <div {...marked(kind)}>
          <ChoiceBox path={kind} shape={shapeAt(kind)} label={`Kind of ${name}`} />
        </div>
      }
    >
      <PickerLine path={next} caption="May move to" label={`Moves from ${name}`}>
        <NamePicker path={next} />
      </PickerLine>
    </StateRow>
  );
}
