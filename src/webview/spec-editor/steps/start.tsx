import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { defaultsOf, editsToAdopt, type Question, QUESTIONS } from "../../../spec/design/defaults.js";
import { useEditor } from "../editor.js";
import { Options } from "../form/controls.js";
import { Field, FoldedFields } from "../form/fields.js";
import { shapeAt } from "../form/shape.js";
import type { Page } from "../page.js";
import { pageShowing } from "../pages.js";

const FIRST = ["name", "description"];

export const startStep: Page = {
  id: "start",
  label: "Start",
  icon: "rocket",
  heading: "What kind of fleet is this?",
  why: "Three answers set what each new piece of state starts with. Any piece can differ later.",
  Body: Start,
  progress: ({ spec, answers }) => {
    const count = Object.keys(answers).length;
    if (count === QUESTIONS.length) return { state: "answered", summary: "defaults set" };
    if (Object.keys(spec.state).length > 0) return { state: "answered", summary: "defaults inferred" };
    return { state: "open", summary: `${count} of ${QUESTIONS.length} answers` };
  },
};

function Start(): JSX.Element {
  const elsewhere = Object.keys(shapeAt([]).properties ?? {}).filter((field) => pageShowing([field]) !== startStep);
  return (
    <>
      <div class="fields">
        {FIRST.map((field) => (
          <Field path={[field]} />
        ))}
      </div>
      {QUESTIONS.map((question) => (
        <QuestionBox question={question} />
      ))}
      <FoldedFields title="More settings" path={[]} except={[...FIRST, ...elsewhere]} />
    </>
  );
}

function QuestionBox({ question }: { question: Question }): JSX.Element {
  const { spec, answers, answer, store, blocked } = useEditor();
  const value = defaultsOf(spec, answers)[question.field];
  const edits = answers[question.field] ? editsToAdopt(spec, question, value) : [];
  return (
    <fieldset class="question">
      <legend>{question.text}</legend>
      <Options options={question.answers} value={value} onChange={(next) => answer({ [question.field]: next })} />
      {edits.length > 0 && (
        <button
          type="button"
          class="link"
          title={edits.map(({ path }) => path[1]).join(", ")}
          disabled={blocked}
          onClick={() => store.apply(edits)}
        >
          Also apply to {countOf(edits.length, "existing piece")}
        </button>
      )}
    </fieldset>
  );
}
