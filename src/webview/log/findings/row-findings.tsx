import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { visibleText } from "../../../base/visible-text.js";
import type { CheckFinding, Evidence } from "../../../history/checks/check-finding.js";
import type { Row } from "../../../log/log-types.js";
import { Icon } from "../../kit/icon.js";
import { useMenu } from "../controls/menu.js";
import type { LogModel } from "../log-model.js";
import "./findings.css";

/** An error and a warning differ in shape too, and neither looks like a failed event. */
export function FindingIcon({ severity, label }: { severity: CheckFinding["severity"]; label: string }): JSX.Element {
  return <Icon name={severity === "error" ? "bug" : "warning"} label={label} class={severity} />;
}

/** In the detail: the findings that rest on an event, each with links to its other events. */
export function RowFindings({ model, row }: { model: LogModel; row: Row }): JSX.Element | null {
  const findings = model.findings.involving(row);
  if (findings.length === 0) return null;
  const isOther = ({ file, offset }: Evidence): boolean => file !== row.file || offset !== row.offset;
  return (
    <div class="row-findings" role="group" aria-label="Findings" tabIndex={0}>
      {findings.map(({ rule, severity, message, evidence }) => (
        <p key={message}>
          <FindingIcon severity={severity} label={severity} /> <strong>{rule}:</strong> {visibleText(message)}
          {evidence.filter(isOther).map((event) => (
            <button
              type="button"
              class="link"
              key={`${event.offset} ${event.file}`}
              title={visibleText(event.label)}
              onClick={() => show(model, event)}
            >
              Line {event.line.toLocaleString("en-US")}
            </button>
          ))}
        </p>
      ))}
    </div>
  );
}

/** In the toolbar: how many findings the log has, and a menu that goes to each. */
export function FindingsButton({ model }: { model: LogModel }): JSX.Element | null {
  const [menu, openMenu] = useMenu();
  const { all } = model.findings;
  if (all.length === 0) return null;
  const items = all.map((finding) => ({
    label: `${finding.rule}: ${visibleText(finding.message)}`,
    mark: <FindingIcon severity={finding.severity} label={finding.severity} />,
    run: () => show(model, eventOf(finding)),
  }));
  const title = countOf(all.length, "finding");
  return (
    <>
      <button
        type="button"
        class="flat"
        title={title}
        aria-label={title}
        aria-haspopup="menu"
        onClick={({ currentTarget }) => openMenu([items], currentTarget)}
      >
        <Icon name="bug" class={all[0]!.severity} />
        {all.length}
      </button>
      {menu}
    </>
  );
}

/** A finding about a file has no event of its own, and leads to the file's last. */
function eventOf({ file, line, evidence }: CheckFinding): Evidence {
  return evidence.find((event) => event.file === file && event.line === line) ?? evidence.at(-1)!;
}

function show(model: LogModel, { file, offset = 0 }: Evidence): void {
  void model.reveal(() => ({ file, offset }));
}
