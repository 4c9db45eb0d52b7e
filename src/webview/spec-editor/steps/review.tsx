import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { hasErrors } from "../../../base/finding.js";
import type { Target } from "../../../spec/definition.js";
import { piecesOf } from "../../../spec/pieces.js";
import { valueAt } from "../../../spec/problem.js";
import { Icon } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { Findings, summaryOf } from "../form/findings.js";
import { Items } from "../form/items.js";
import type { Page } from "../page.js";
import { SECTION_STEPS } from "../pages.js";
import { OnDisk } from "./on-disk.js";

const TARGETS: { label: string; value: Target }[] = [
  { label: "TypeScript", value: { language: "typescript", out: "generated/fleet" } },
  { label: "Python", value: { language: "python", out: "generated/fleet_py" } },
];

export const reviewStep: Page = {
  id: "review",
  label: "Review",
  icon: "checklist",
  heading: "Review and generate",
  why: "A mistake that is found here costs a click. Found at run time, it costs a run.",
  Body: Review,
  shows: (path) => path[0] === "generate",
  progress: ({ spec }) => {
    if (Object.keys(piecesOf(spec)).length === 0) return { state: "open", summary: "no pieces yet" };
    if (spec.generate.length === 0) return { state: "open", summary: "no language chosen" };
    return { state: "answered", summary: "ready to generate" };
  },
};

function Review(): JSX.Element {
  const { spec, store, host, findings: own } = useEditor();
  const findings = own.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const obstacle = hasErrors(own)
    ? "Mend the errors first."
    : spec.generate.length === 0
      ? "Add a language first."
      : "";
  const [generations, setGenerations] = useState(0);
  const generate = async (): Promise<void> => {
    await store.flush();
    await host.generate();
    setGenerations((count) => count + 1);
  };

  return (
    <>
      <h2>Findings{findings.length > 0 && `: ${summaryOf(findings)}`}</h2>
      {findings.length === 0 && (
        <p>
          <Icon name="pass-filled" class="answered" /> Nothing is wrong with this spec.
        </p>
      )}
      <Findings findings={findings} linked />

      <h2>Coordination</h2>
      <Sections />

      <h2>Accessors</h2>
      <p class="muted">Typed code through which agents read and write this state. Add each language that they use.</p>
      <Items
        path={["generate"]}
        noun="target"
        senselessIn={(target) => (valueAt(target, ["language"]) === "python" ? ["importExtension"] : [])}
        starters={TARGETS.map(({ label, value }) => ({ label, value: withFreeFolder(value, spec.generate) }))}
      />

      <div class="buttons finish">
        <button type="button" class="primary" disabled={obstacle !== ""} onClick={() => void generate()}>
          <Icon name="run-all" /> Generate
        </button>
        <button type="button" onClick={() => void store.flush().then(() => host.exportDesign())}>
          <Icon name="markdown" /> Export Design Page
        </button>
        <span class="muted">{obstacle}</span>
      </div>
      <OnDisk round={generations} />
    </>
  );
}

function Sections(): JSX.Element {
  const editor = useEditor();
  return (
    <ul class="buttons section-list">
      {SECTION_STEPS.map(({ id, label, icon = "", progress }) => (
        <li>
          <button type="button" class="link" onClick={() => editor.navigator.reveal([id])}>
            <Icon name={icon} /> {label}
          </button>
          : {progress?.(editor).summary}
        </li>
      ))}
    </ul>
  );
}

function withFreeFolder(target: Target, others: Target[]): Target {
  let { out } = target;
  for (let count = 2; others.some((other) => other.out === out); count++) out = `${target.out}${count}`;
  return { ...target, out };
}
