import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { visibleText } from "../../../base/visible-text.js";
import { agentLabel, type DiagramFile, filesOf } from "../../../spec/design/diagram.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { Icon } from "../../kit/icon.js";
import { useEditor, useFold } from "../editor.js";
import { Field, FoldedFields } from "../form/fields.js";
import { FoldButton, NoneYet } from "../form/parts.js";
import type { Page } from "../page.js";

export const locksStep: Page = {
  id: "locks",
  label: "Writers and locks",
  heading: "Which files have more than one writer, and so need a lock?",
  why: "When two agents read a file and both write it back, the second silently erases the first one's work.",
  Body: Locks,
  shows: (path) => path[0] === "locks" || (path[0] === "state" && path[2] === "concurrency"),
  progress: ({ spec }) => {
    if (Object.keys(spec.state).length === 0) return { state: "open", summary: "no pieces yet" };
    const contended = filesOf(spec).filter((file) => file.contended).length;
    return { state: "answered", summary: contended > 0 ? countOf(contended, "contended file") : "no contended file" };
  },
};

function Locks(): JSX.Element {
  const { spec, written, findingsUnder } = useEditor();
  const files = filesOf(spec).filter(({ file }) => file !== undefined);
  const contended = files.filter((file) => file.contended);
  const calm = files.filter((file) => !file.contended);
  const names = Object.keys(keywordsOf(written.state));
  const unreadable = names.filter((name) => !Object.hasOwn(spec.state, name));
  const isCalm = (name: unknown): boolean => calm.some(({ holders }) => holders.some((holder) => holder.name === name));
  const troubled = findingsUnder(["state"]).some(({ path }) => path[2] === "concurrency" && isCalm(path[1]));
  const [open, setOpen] = useFold((path) => path[0] === "state" && isCalm(path[1]), troubled || contended.length === 0);

  return (
    <>
      {names.length === 0 && <NoneYet of="state" />}
      {names.length > 0 && contended.length === 0 && (
        <p class="empty">No file has more than one writer, so no agent will wait for another.</p>
      )}
      <div class="fields">
        {unreadable.map((name) => (
          <Field key={name} path={["state", name, "concurrency"]} label={`Concurrency of ${name}`} />
        ))}
      </div>
      {contended.map((file) => (
        <FileCard key={file.file} file={file} />
      ))}
      {calm.length > 0 && (
        <section class="folded">
          <h2>
            <FoldButton open={open} onToggle={setOpen}>
              {countOf(calm.length, "file")} with one writer or none
            </FoldButton>
          </h2>
          {open && calm.map((file) => <FileCard key={file.file} file={file} />)}
        </section>
      )}
      <FoldedFields title="Lock settings" path={["locks"]} />
    </>
  );
}

function FileCard({ file: { file, holders, writers, contended } }: { file: DiagramFile }): JSX.Element {
  return (
    <section class={`card file-card ${contended ? "contended" : ""}`} aria-label={file}>
      <div>
        <Icon name={contended ? "lock" : "file"} /> <strong class="mono">{visibleText(file ?? "")}</strong>{" "}
        <span class="muted">{countOf(writers.length, "writer")}</span>
      </div>
      <div class="fields">
        {holders.map(({ name, path, writers }) => (
          <Field
            key={name}
            path={[...path, "concurrency"]}
            label={`Concurrency of ${name}`}
            explanation={`Written by ${writers.map(agentLabel).join(", ") || "no agent"}.`}
          />
        ))}
      </div>
    </section>
  );
}
