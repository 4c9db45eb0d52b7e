import type { JSX } from "preact";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import { momentText } from "../kit/time-text.js";
import { Agent, Link } from "../kit/user-text.js";
import { usePulled } from "../kit/use-pulled.js";
import type { Host } from "./protocol.js";

interface RecalledByProps {
  host: Host;
  version: number;
  collection: string;
  id: string;
}

export function RecalledBy({ host, version, collection, id }: RecalledByProps): JSX.Element {
  const { answer: recalls, problem } = usePulled(() => host.recalls(collection, id), version);
  const { total = 0, agents = [], latest = [], query } = recalls ?? {};
  return (
    <>
      <h3>Recalled by</h3>
      {total === 0 && (
        <p class="muted">
          {visibleText(problem ?? (recalls ? "No agent, as far as the log goes." : "Reading the log…"))}
        </p>
      )}
      {total > 0 && (
        <>
          <ul class="recallers" aria-label="Agents that recalled it">
            {agents.map(({ value, count }) => (
              <li key={value}>
                <Agent name={value} />
                <span class="muted">{countOf(count, "time")}</span>
              </li>
            ))}
          </ul>
          <ol aria-label="Latest recalls">
            {latest.map(({ agent, run, time, place, file, line }) => (
              <li key={`${file}:${line}`}>
                <Link
                  text={`${agent ?? "An agent"} got it as result ${place}`}
                  title="Show in the log"
                  onClick={() => host.showEvents({ query, file, line })}
                />{" "}
                <span class="muted">
                  {visibleText(`· ${[momentText(time), run && `run ${run}`].filter(Boolean).join(" · ")}`)}
                </span>
              </li>
            ))}
          </ol>
          {total > latest.length && (
            <p>
              <Link
                text={`Show all ${countOf(total, "recall")} in the log`}
                onClick={() => host.showEvents({ query })}
              />
            </p>
          )}
        </>
      )}
    </>
  );
}
