import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf } from "../../../base/quantities.js";
import { visibleText } from "../../../base/visible-text.js";
import type { DriftFinding } from "../../../fleet/drift/drift-types.js";
import { pathText, type SpecFinding } from "../../../spec/problem.js";
import { Icon } from "../../kit/icon.js";
import { Link } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";

const FIRST_SHOWN = 50;

export function summaryOf(findings: readonly SpecFinding[]): string {
  const counts = ["error", "warning"].map((kind) => ({
    kind,
    count: findings.filter(({ severity }) => severity === kind).length,
  }));
  return counts.flatMap(({ kind, count }) => (count > 0 ? countOf(count, kind) : [])).join(", ");
}

export function LineLink({ finding }: { finding: SpecFinding }): JSX.Element {
  const { host } = useEditor();
  const { line, column = 1 } = finding;
  return <Link text={`line ${line}`} title="Show it in the text" onClick={() => host.showText(line, column)} />;
}

/** The worst of some findings, as one icon. */
export function FindingsMark({ findings }: { findings: SpecFinding[] }): JSX.Element | null {
  if (findings.length === 0) return null;
  const worst = findings.some(({ severity }) => severity === "error") ? "error" : "warning";
  return <Icon name={worst} class={worst} label={summaryOf(findings)} />;
}

function EvidenceLink({ file, line }: { file: string; line: number }): JSX.Element {
  const { host } = useEditor();
  const name = file.split(/[\\/]/).at(-1);
  return <Link text={`Seen in ${name}`} title={file} onClick={() => host.showEvidence(file, line)} />;
}

interface FindingsProps {
  findings: DriftFinding[];
  /** Adds links to each finding's form and line, for a list that does not stand beside them. */
  linked?: boolean;
}

/** Findings, each with its quick fixes. */
export function Findings({ findings, linked }: FindingsProps): JSX.Element | null {
  const { store, navigator, blocked } = useEditor();
  const [limit, setLimit] = useState(FIRST_SHOWN);
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.slice(0, limit).map((finding) => (
        <li class="finding">
          <Icon name={finding.severity} class={finding.severity} label={finding.severity} />
          <div>
            <div>{visibleText(finding.message)}</div>
            <div class="finding-actions">
              {finding.fixes?.map(({ title, edits }) => (
                <button type="button" class="link" disabled={blocked} onClick={() => store.apply(edits)}>
                  <Icon name="lightbulb" /> {visibleText(title)}
                </button>
              ))}
              {finding.evidence && <EvidenceLink {...finding.evidence} />}
              {linked && (
                <span class="muted">
                  {finding.rule} at{" "}
                  {finding.path.length > 0 && (
                    <>
                      <Link text={pathText(finding.path)} onClick={() => navigator.reveal(finding.path)} />
                      {", "}
                    </>
                  )}
                  <LineLink finding={finding} />
                </span>
              )}
            </div>
          </div>
        </li>
      ))}
      {findings.length > limit && (
        <li>
          <Link text={`Show ${findings.length - limit} more`} onClick={() => setLimit(Infinity)} />
        </li>
      )}
    </ul>
  );
}
