import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { visibleText } from "../../../base/visible-text.js";
import type { Guarded } from "../../../spec/access.js";
import { EVERY_AGENT } from "../../../spec/definition.js";
import { type Arrow, type Band, FILE_HEADER, ROW } from "../../../spec/design/diagram-layout.js";
import { agentLabel, type Holder, SHARING, type Sharing } from "../../../spec/design/diagram.js";
import { agentColour } from "../../kit/agent-colour.js";
import { ClippedName } from "../../kit/clipped-name.js";
import { Icon } from "../../kit/icon.js";
import { AgentDot, Line } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";
import { FindingsMark } from "../form/findings.js";

export const ICONS: Record<Sharing, string> = {
  committed: "git-commit",
  "read-only": "book",
  private: "eye-closed",
  memory: "database",
  coordination: "organization",
};

/** The agent or the piece under the pointer or the focus. Its arrows stand out. */
type Subject = string | Holder | undefined;
type Tracing = (subject: Subject) => JSX.HTMLAttributes<HTMLButtonElement>;

export function DiagramBand({ band }: { band: Band }): JSX.Element {
  const [subject, setSubject] = useState<Subject>();
  const tracing: Tracing = (own) => ({
    onPointerEnter: () => setSubject(own),
    onPointerLeave: () => setSubject(undefined),
    onFocus: () => setSubject(own),
    onBlur: () => setSubject(undefined),
  });
  return (
    <div class="diagram band" style={{ height: band.height }}>
      <Agents band={band} list="writers" tracing={tracing} />
      <Arrows band={band} list="writers" subject={subject} />
      <Files band={band} tracing={tracing} />
      <Arrows band={band} list="readers" subject={subject} />
      <Agents band={band} list="readers" tracing={tracing} />
    </div>
  );
}

interface SideProps {
  band: Band;
  list: keyof Guarded;
}

function Agents({ band, list, tracing }: SideProps & { tracing: Tracing }): JSX.Element {
  const { navigator } = useEditor();
  return (
    <div class="column" role="group" aria-label={list}>
      {band[list].agents.map(({ name, top }) => (
        <button
          key={name}
          type="button"
          class="agent-node"
          style={{ top, height: ROW }}
          {...tracing(name)}
          onClick={() => navigator.reveal(name === EVERY_AGENT ? ["agents"] : ["agents", name])}
        >
          {name === EVERY_AGENT ? <Icon name="organization" /> : <AgentDot name={name} />}
          <Line text={agentLabel(name)} />
        </button>
      ))}
    </div>
  );
}

function Files({ band, tracing }: { band: Band; tracing: Tracing }): JSX.Element {
  const { navigator, findingsUnder } = useEditor();
  const names = (agents: string[]): string => agents.map(agentLabel).join(", ") || "no agent";
  return (
    <div class="column">
      {band.files.map(({ title, holders, writers, contended, top }) => (
        <div class={`file-node ${contended ? "contended" : ""}`} role="group" aria-label={title} style={{ top }}>
          <div class="file-name" style={{ height: FILE_HEADER }}>
            <ClippedName name={title} />
            {contended && (
              <span class="contention">
                <Icon name="lock" class="warning" /> {writers.length}
                <span class="wide-only">writers</span>
              </span>
            )}
          </div>
          {holders.map((holder) => (
            <button
              type="button"
              class={`piece-node ${holder.sharing}`}
              title={visibleText(
                `${holder.name}: written by ${names(holder.writers)}, and read by ${names(holder.readers)}.`,
              )}
              style={{ height: ROW }}
              {...tracing(holder)}
              onClick={() => navigator.reveal(holder.path)}
            >
              <Icon name={ICONS[holder.sharing]} label={SHARING[holder.sharing].label} />
              <span class="one-line">{visibleText(holder.name)}</span>
              <FindingsMark findings={findingsUnder(holder.path)} />
              <span class="one-line mode wide-only">
                {holder.sharing === "private" ? "private" : holder.piece?.concurrency}
              </span>
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}

/** One path for all of an agent's arrows, so that the page grows with the agents and not with the arrows. */
function Arrows({ band, list, subject }: SideProps & { subject: Subject }): JSX.Element {
  const { arrows } = band[list];
  const isTraced = ({ agent, holder }: Arrow): boolean =>
    holder === subject || agent === subject || (typeof subject === "string" && agent === EVERY_AGENT);
  const draw = (some: Arrow[]): JSX.Element[] => {
    const byAgent = new Map<string, { lines: string; heads: string }>();
    for (const { agent, agentY, holderY } of some) {
      const [from, to] = list === "writers" ? [agentY, holderY] : [holderY, agentY];
      const { lines = "", heads = "" } = byAgent.get(agent) ?? {};
      byAgent.set(agent, {
        lines: `${lines}M0 ${from}C45 ${from} 45 ${to} 92 ${to}`,
        heads: `${heads}M100 ${to}l-8 -4v8z`,
      });
    }
    return [...byAgent].map(([agent, { lines, heads }]) => (
      <g style={{ color: agent === EVERY_AGENT ? "var(--vscode-descriptionForeground)" : agentColour(agent) }}>
        <path class="lines" d={lines} />
        <path class="heads" d={heads} />
      </g>
    ));
  };
  return (
    <svg
      class={`arrows ${list}`}
      aria-hidden
      viewBox={`0 0 100 ${band.height}`}
      preserveAspectRatio="none"
      height={band.height}
    >
      <g class={subject === undefined ? "" : "faded"}>{useMemo(() => draw(arrows), [arrows])}</g>
      <g class="traced">{draw(arrows.filter(isTraced))}</g>
    </svg>
  );
}
