import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { getOwn } from "../../../runtime/typescript/json-value.js";
import { settlingText } from "../../../spec/design/coordination-page.js";
import { useEditor } from "../editor.js";
import { Entries, Entry, type RowProps } from "../form/entries.js";
import { FoldedFields, SomeFields } from "../form/fields.js";
import { Prose } from "../form/parts.js";
import { shapeAt } from "../form/shape.js";
import { sectionStep } from "./section-step.js";

const PREDICATES = ["knowledge", "predicates"];
const FIRST = ["writers", "readers", "settle", "arbiter", "onlyDeclared"];

export const knowledgeStep = sectionStep({
  id: "knowledge",
  label: "Knowledge",
  icon: "type-hierarchy",
  heading: "Do agents collect facts, and who decides when they disagree?",
  why: "When two agents find different answers, a plain file keeps the later one and nobody learns of the other.",
  use: "Use a knowledge graph",
  defaults: "Agents then assert and query facts through `me.knowledge`, each with its source, from run to run.",
  summary: ({ predicates }) => {
    const count = Object.keys(predicates).length;
    return count > 0 ? countOf(count, "predicate") : "any predicate";
  },
  Form: Knowledge,
});

function Knowledge(): JSX.Element {
  return (
    <>
      <SomeFields path={["knowledge"]} names={FIRST} />
      <h2>Predicates</h2>
      <p class="muted">
        <Prose text={shapeAt(PREDICATES).description} /> Conflicts arise only where <code>values</code> is{" "}
        <code>one</code>.
      </p>
      <Entries path={PREDICATES} noun="predicate" example="founded_in" Row={PredicateRow} opensNew />
      <FoldedFields title="The graph's file" path={["knowledge"]} except={[...FIRST, "predicates"]} />
    </>
  );
}

function PredicateRow(props: RowProps): JSX.Element {
  const { knowledge } = useEditor().spec;
  const predicate = knowledge && getOwn(knowledge.predicates, String(props.path.at(-1)));
  if (!predicate) return <Entry {...props} />;
  const settle = predicate.values === "one" ? (predicate.settle ?? knowledge.settle) : undefined;
  const senseless = [
    ...(settle ? [] : ["settle"]),
    ...(settle === "arbiter" || settle === "majority" ? [] : ["arbiter"]),
    ...(settle === "majority" ? [] : ["voters"]),
  ];
  const gist = settle ? `One value. Conflicts are settled by ${settlingText(knowledge, predicate)}.` : "Many values.";
  return <Entry {...props} senseless={senseless} gist={gist} />;
}
