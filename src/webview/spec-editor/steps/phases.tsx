import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { countOf } from "../../../base/quantities.js";
import { phaseFlow } from "../../../spec/design/flows.js";
import { useEditor } from "../editor.js";
import { Entries } from "../form/entries.js";
import { Fields } from "../form/fields.js";
import { AgentPicker, MovePicker, useNamesAt } from "../form/name-pickers.js";
import { FlowPicture } from "../views/flow-picture.js";
import { sectionStep, TableHeading } from "./section-step.js";
import { PickerLine, StateRow } from "./state-row.js";

const STATES = ["phases", "states"];

export const phasesStep = sectionStep({
  id: "phases",
  label: "Phases",
  icon: "milestone",
  heading: "Does the whole fleet go through phases, and who moves it on?",
  why: "Agents that each guess how far the run has come act too early, or go on after it has ended.",
  use: "Use phases",
  defaults: "The fleet then starts in `planning`, and `me.phase.to` refuses any move that the spec does not allow.",
  summary: ({ states }) => countOf(Object.keys(states).length, "phase"),
  Form: Phases,
});

function Phases(): JSX.Element {
  const { phases } = useEditor().spec;
  return (
    <>
      <Fields path={["phases"]} except={["states"]} />
      <TableHeading path={STATES}>Phases and moves</TableHeading>
      {phases && <FlowPicture flow={phaseFlow(phases)} label="The moves between phases" />}
      <Entries path={STATES} noun="phase" example="reviewing" Row={PhaseRow} />
      <p class="muted table-end">A person can make any of these moves. With no agent ticked, only a person can.</p>
    </>
  );
}

function PhaseRow({ path, noun }: { path: JsonPath; noun: string }): JSX.Element {
  const name = String(path.at(-1));
  const next = [...path, "next"];
  return (
    <StateRow path={path} noun={noun}>
      <PickerLine path={next} caption="May move to" label={`Moves from ${name}`}>
        <MovePicker path={next} />
      </PickerLine>
      {useNamesAt(next).map((to) => (
        <PickerLine key={to} path={[...next, to]} caption={`To ${to}, by`} label={`Who may move from ${name} to ${to}`}>
          <AgentPicker path={[...next, to]} everyone="All writers" />
        </PickerLine>
      ))}
    </StateRow>
  );
}
