import type { JSX } from "preact";
import { Icon } from "../kit/icon.js";
import { useArrowKeys } from "../kit/use-arrow-keys.js";
import { type Editor, useEditor } from "./editor.js";
import { summaryOf } from "./form/findings.js";
import type { Page } from "./page.js";
import { pageShowing, STEPS, VIEWS } from "./pages.js";
import { reviewStep } from "./steps/review.js";

const SIGNS = {
  answered: { icon: "pass-filled", word: "Answered" },
  open: { icon: "circle-large-outline", word: "Not answered yet" },
  optional: { icon: "dash", word: "Optional" },
  error: { icon: "error", word: "Needs mending" },
  warning: { icon: "warning", word: "Worth a look" },
};

function signOf(page: Page, editor: Editor): { state: keyof typeof SIGNS; summary: string } | undefined {
  if (!page.progress) return undefined;
  const findings = editor.findings.filter(({ path }) => page === reviewStep || pageShowing(path) === page);
  if (findings.some(({ severity }) => severity === "error")) return { state: "error", summary: summaryOf(findings) };
  const progress = page.progress(editor);
  return findings.length > 0 && progress.state !== "open"
    ? { state: "warning", summary: summaryOf(findings) }
    : progress;
}

/** Whether the page's question is answered. */
export function StepSign({ page }: { page: Page }): JSX.Element | null {
  const sign = signOf(page, useEditor());
  if (!sign || page === reviewStep) return null;
  const { icon, word } = SIGNS[sign.state];
  return (
    <p class="step-sign" role="status">
      <Icon name={icon} class={sign.state} /> {word}: {sign.summary}
    </p>
  );
}

export function Navigation({ current }: { current: Page }): JSX.Element {
  const editor = useEditor();
  const arrowKeys = useArrowKeys<HTMLElement>("button", "list");
  const numbered = STEPS.filter((step) => !step.icon);

  const entry = (page: Page): JSX.Element => {
    const sign = signOf(page, editor);
    return (
      <li key={page.id}>
        <button
          type="button"
          title={`${page.label}: ${page.heading}`}
          aria-current={page === current ? "page" : undefined}
          onClick={() => editor.navigator.open(page.id)}
        >
          {page.icon ? <Icon name={page.icon} /> : <span class="step-number">{numbered.indexOf(page) + 1}</span>}
          <span class="step-text">
            <span class="step-label">{page.label}</span>
            {sign && <span class="step-summary">{sign.summary}</span>}
          </span>
          {sign && <Icon name={SIGNS[sign.state].icon} label={SIGNS[sign.state].word} class={sign.state} />}
        </button>
      </li>
    );
  };

  return (
    <nav aria-label={`Design of ${editor.spec.name}`} {...arrowKeys}>
      <ol aria-label="Steps">{STEPS.map(entry)}</ol>
      <ul aria-label="Views of the design">{VIEWS.map(entry)}</ul>
    </nav>
  );
}
