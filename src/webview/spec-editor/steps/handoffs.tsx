import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { routeFlow } from "../../../spec/design/flows.js";
import { useEditor } from "../editor.js";
import { FoldedFields, SomeFields } from "../form/fields.js";
import { Items } from "../form/items.js";
import { FlowPicture } from "../views/flow-picture.js";
import { sectionStep, TableHeading } from "./section-step.js";

const ROUTES = ["handoffs", "routes"];
const LIMITS = ["tokenBudget", "maxRounds", "maxDeliveries", "private"];

export const handoffsStep = sectionStep({
  id: "handoffs",
  label: "Handoffs",
  icon: "arrow-swap",
  heading: "Which agents pass work to which, and how much may they say?",
  why: "A prompt that is pasted together by hand overflows, leaks private notes, and is lost if its receiver dies.",
  use: "Use handoffs",
  defaults: "`me.handoff` then packs a directive and the state that its receiver may read, within a budget of tokens.",
  summary: ({ routes, tokenBudget }) => `${countOf(routes.length, "route")}, ${countOf(tokenBudget, "token")}`,
  Form: Handoffs,
});

function Handoffs(): JSX.Element {
  const { handoffs } = useEditor().spec;
  return (
    <>
      <TableHeading path={ROUTES}>Routes</TableHeading>
      {handoffs && <FlowPicture flow={routeFlow(handoffs)} label="The routes between agents" />}
      <Items path={ROUTES} noun="route" starters={[{ label: "route", value: { from: [], to: [] } }]} />
      <h2>Budget and limits</h2>
      <SomeFields path={["handoffs"]} names={LIMITS} />
      <FoldedFields title="Where handoffs wait, and how long" path={["handoffs"]} except={[...LIMITS, "routes"]} />
    </>
  );
}
