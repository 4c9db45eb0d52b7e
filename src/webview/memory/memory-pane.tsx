import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import type { Kin, MemoryDetail } from "../../fleet/views/memory/memory-view-types.js";
import { Icon } from "../kit/icon.js";
import { DetailPane, Facts } from "../kit/detail-pane.js";
import { momentText } from "../kit/time-text.js";
import { Link } from "../kit/user-text.js";
import { usePulled } from "../kit/use-pulled.js";
import type { PlaceProps } from "./filters.js";
import { Marked } from "./marked.js";
import type { Host } from "./protocol.js";
import { RankingParts } from "./ranking-parts.js";
import { RecalledBy } from "./recalled-by.js";

interface MemoryPaneProps extends PlaceProps {
  host: Host;
  version: number;
  id: string;
  isTrusted: boolean;
}

export function MemoryPane(props: MemoryPaneProps): JSX.Element {
  const { host, version, id, shown, change } = props;
  const { collection, listing, halfLifeDays } = shown;
  const { answer: memory, problem } = usePulled(() => host.detail(collection, id), [version, listing]);
  const title = memory?.source ? `Part of ${memory.source.piece}` : "Memory";
  return (
    <DetailPane label="Selected memory" title={title} onClose={() => change({ selected: null })}>
      {problem && <p>{visibleText(problem)}</p>}
      {memory === null && <p>The collection's file no longer has this memory.</p>}
      {memory && (
        <>
          <p class="text" tabIndex={0}>
            <Marked text={memory.text} />
          </p>
          {memory.ending && <Ending memory={memory} select={(selected) => change({ selected })} />}
          <About {...props} memory={memory} />
          {memory.standing === "live" && !memory.source && <Actions {...props} memory={memory} />}
          {memory.ranking && <RankingParts {...{ memory, halfLifeDays }} ranking={memory.ranking} />}
          <RecalledBy {...{ host, version, collection, id }} />
        </>
      )}
    </DetailPane>
  );
}

function About({ memory, place, change }: MemoryPaneProps & { memory: MemoryDetail }): JSX.Element {
  const { id, agent, run, time, tags, importance, source, supersedes } = memory;
  const only = (field: "agent" | "run" | "tag", value: string): JSX.Element => (
    <Link
      key={value}
      text={value}
      title={`Filter by this ${field}`}
      onClick={() => change({ narrowing: { ...place.narrowing, [field]: value } })}
    />
  );
  const older = supersedes.map((kin) => (
    <div key={kin.id}>
      <KinLink kin={kin} select={(selected) => change({ selected })} />
    </div>
  ));
  return (
    <Facts
      facts={[
        ["File", source && `${source.file}, chunk ${source.chunk + 1}`],
        ["Agent", agent && only("agent", agent)],
        ["Run", run && only("run", run)],
        ["Time", momentText(time)],
        ["Tags", tags.length > 0 && <span class="actions">{tags.map((tag) => only("tag", tag))}</span>],
        ["Importance", !source && String(importance)],
        ["Supersedes", older.length > 0 && older],
        ["Id", <span class="mono id">{visibleText(id)}</span>],
      ]}
    />
  );
}

function Ending({ memory, select }: { memory: MemoryDetail; select: (id: string) => void }): JSX.Element {
  const { agent, time, successor } = memory.ending!;
  const isForgotten = memory.standing === "forgotten";
  const words = [isForgotten ? "Forgotten" : "Superseded", agent && `by ${agent}`, time && `at ${momentText(time)}`];
  return (
    <p class="with-icon">
      <Icon name={isForgotten ? "circle-slash" : "history"} />
      <span>
        {visibleText(words.filter(Boolean).join(" "))}, so it is no longer recalled.
        {successor && (
          <>
            {" In its place: "}
            <KinLink kin={successor} select={select} />
          </>
        )}
      </span>
    </p>
  );
}

function KinLink({ kin: { id, text }, select }: { kin: Kin; select: (id: string) => void }): JSX.Element {
  return text === null ? <>{visibleText(id)}</> : <Link text={text} title="Show it" onClick={() => select(id)} />;
}

function Actions({ host, shown, memory, isTrusted, change }: MemoryPaneProps & { memory: MemoryDetail }): JSX.Element {
  const { id, tags, importance } = memory;
  const { collection } = shown;
  const text = memory.text.join("");
  const draft = { collection, text, tags: tags.join(", "), importance, supersedes: { id, text, tags } };
  return (
    <p class="actions">
      <button type="button" disabled={!isTrusted} onClick={() => change({ draft })}>
        Supersede…
      </button>
      <button type="button" disabled={!isTrusted} onClick={() => void host.forget(collection, id, text)}>
        Forget…
      </button>
    </p>
  );
}
