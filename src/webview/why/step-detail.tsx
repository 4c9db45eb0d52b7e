import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import type { Evidence } from "../../history/checks/check-finding.js";
import type { Concern, WhyGraph, WhyStep } from "../../history/why/why-graph.js";
import { Icon } from "../kit/icon.js";
import type { Host } from "./host.js";

export function StepDetail({ host, graph, step }: { host: Host; graph: WhyGraph; step: WhyStep }): JSX.Element {
  const { id, file, piece, title, rev, run, summary, event, inputs, concerns } = step;
  const time = event?.time === undefined ? undefined : `${new Date(event.time).toISOString().slice(0, 10)}, UTC`;
  const facts = [rev !== undefined && `Revision ${rev}`, run !== undefined && `run ${run}`, time];
  const reads = inputs.filter(({ kind }) => kind === "read");
  const ask = (): void => void host.ask({ target: file, key: rev === undefined ? piece : undefined, rev, run });

  return (
    <section class="detail" aria-label="Selected step">
      <h2>{visibleText(title)}</h2>
      <p class="muted">{visibleText(facts.filter(Boolean).join(" · "))}</p>
      <p>{event ? <EventLink host={host} event={event} text={summary} /> : visibleText(summary)}</p>
      <Concerns host={host} concerns={concerns} />
      {event && <h3>{reads.length > 0 ? "Read by then" : "The log shows nothing read by then"}</h3>}
      <ul>
        {reads.map((input) => (
          <li key={input.step}>
            {input.event && <EventLink host={host} event={input.event} text={readText(graph.steps[input.step]!)} />}
            {input.inferred && <span class="muted"> (which write it saw is inferred from the order of the lines)</span>}
            <Concerns host={host} concerns={input.concerns} />
          </li>
        ))}
      </ul>
      <p class="actions">
        <button type="button" onClick={() => void host.openFile(file)}>
          Open the File as It Is Now
        </button>
        {id > 0 && event && (
          <button type="button" onClick={ask}>
            Ask Why of This
          </button>
        )}
      </p>
    </section>
  );
}

function Concerns({ host, concerns }: { host: Host; concerns: Concern[] }): JSX.Element {
  return (
    <>
      {concerns.map(({ message, evidence }) => (
        <p class="concern" key={message}>
          <Icon name="warning" class="warning" label="Suspect" />
          <span>
            {visibleText(message)}
            {evidence.map((event) => (
              <span key={`${event.file} ${event.offset}`}>
                {" "}
                <EventLink host={host} event={event} text={`Line ${event.line}`} />
              </span>
            ))}
          </span>
        </p>
      ))}
    </>
  );
}

export function EventLink({ host, event, text }: { host: Host; event: Evidence; text: string }): JSX.Element {
  const title = `Show in the log: ${visibleText(event.label)}`;
  return (
    <button type="button" class="link" title={title} onClick={() => void host.showEvent(event.file, event.line)}>
      {visibleText(text)}
    </button>
  );
}

function readText({ title, rev }: WhyStep): string {
  return rev === undefined ? title : `${title}, revision ${rev}`;
}
