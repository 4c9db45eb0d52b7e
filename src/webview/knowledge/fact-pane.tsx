import type { JSX } from "preact";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import type { Selection, ShownFact, SlotDetail } from "../../fleet/views/knowledge/knowledge-types.js";
import { Icon } from "../kit/icon.js";
import { DetailPane, Facts } from "../kit/detail-pane.js";
import { momentText } from "../kit/time-text.js";
import { Agent, Link } from "../kit/user-text.js";
import { usePulled } from "../kit/use-pulled.js";
import type { Host } from "./protocol.js";

const VERBS = { assert: "asserted", retract: "retracted", settle: "settled on" };

interface FactPaneProps {
  host: Host;
  version: number;
  selected: Selection;
  isTrusted: boolean;
  select: (selection: Selection | null) => void;
  walk: (name: string) => void;
}

export function FactPane(props: FactPaneProps): JSX.Element {
  const { host, version, selected, isTrusted, select } = props;
  const { answer: detail, problem } = usePulled(() => host.detail(selected), version);
  const { subject, predicate } = selected;
  return (
    <DetailPane label="Selected fact" title={`${subject} · ${predicate}`} onClose={() => select(null)}>
      {problem && <p>{visibleText(problem)}</p>}
      {detail?.isGap && (
        <p>{visibleText(`The spec requires ${predicate} of ${subject}, and no active fact gives it.`)}</p>
      )}
      {detail?.conflict && <Conflict {...props} conflict={detail.conflict} />}
      {detail?.conflict && detail.fact && <h3>This fact</h3>}
      {detail?.fact && <Fact {...props} fact={detail.fact} />}
      {!isTrusted && <p class="muted">Trust this workspace to settle a conflict or retract a fact.</p>}
      {detail && detail.trail.total > 0 && <Trail host={host} trail={detail.trail} />}
    </DetailPane>
  );
}

function Fact({ host, isTrusted, walk, fact }: FactPaneProps & { fact: ShownFact }): JSX.Element {
  const { id, subject, predicate, object, isName, agent, run, time, source, confidence, status } = fact;
  const around = (name: string): JSX.Element => (
    <Link text={name} title="Show in the graph" onClick={() => walk(name)} />
  );
  const hasEnded = status === "retracted" || status === "overruled";
  return (
    <>
      <Facts
        facts={[
          ["Subject", around(subject)],
          ["Object", isName && object !== "" ? around(object) : object],
          ["Status", status],
          ["Agent", <Agent name={agent} />],
          ["Time", [momentText(time), run !== null && `run ${run}`].filter(Boolean).join(" · ")],
          ["Source", source ?? "none given"],
          ["Confidence", String(confidence)],
        ]}
      />
      {!hasEnded && (
        <p class="actions">
          <button
            type="button"
            disabled={!isTrusted}
            onClick={() => void host.retract(id, `${subject} ${predicate} ${object}`)}
          >
            Retract…
          </button>
        </p>
      )}
    </>
  );
}

function Conflict(props: FactPaneProps & { conflict: NonNullable<SlotDetail["conflict"]> }): JSX.Element {
  const { host, selected, isTrusted, conflict } = props;
  const { id, settler, sides } = conflict;
  return (
    <>
      <p class="with-icon">
        <Icon name="warning" class="warning" />
        {visibleText(`${countOf(sides.total, "value")} are in conflict. It waits for ${settler}.`)}
      </p>
      <ul class="sides" aria-label="Values in conflict">
        {sides.items.map(({ json, object, facts }) => (
          <li key={json}>
            <div class="verdict">
              <strong>
                {visibleText(
                  sides.items.some((other) => other.json !== json && other.object === object) ? json : object,
                )}
              </strong>
              <button
                type="button"
                disabled={!isTrusted}
                aria-label={`Accept ${visibleText(object)}`}
                onClick={() => void host.settle(id, selected, json)}
              >
                Accept…
              </button>
            </div>
            {facts.items.map(({ id: fact, agent, source, confidence, time }) => (
              <div key={fact} class="claim">
                <Agent name={agent} />
                <div>{visibleText(source ?? "No source was given.")}</div>
                <div class="muted">{`confidence ${confidence} · ${momentText(time)}`}</div>
              </div>
            ))}
            {facts.total > facts.items.length && <div class="muted">and {facts.total - facts.items.length} more</div>}
          </li>
        ))}
      </ul>
    </>
  );
}

function Trail({ host, trail }: { host: Host; trail: SlotDetail["trail"] }): JSX.Element {
  return (
    <>
      <h3>Audit trail</h3>
      <ol>
        {trail.from > 0 && <li class="muted">{countOf(trail.from, "earlier entry", "earlier entries")}</li>}
        {trail.items.map(({ op, id, agent, object, time, source, reason, applied, query }) => (
          <li key={id}>
            <Link
              text={`${agent} ${VERBS[op]} ${object}`}
              title="Show in the log"
              onClick={() => host.showEvents({ query })}
            />
            <div class="muted">
              {visibleText(
                [momentText(time), source, reason, !applied && "too late, so it changed nothing"]
                  .filter(Boolean)
                  .join(" · "),
              )}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
