import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Filter, Selection, Tab, Table } from "../../fleet/views/knowledge/knowledge-types.js";
import { exactTerm } from "../../fleet/views/search.js";
import { Icon, IconButton } from "../kit/icon.js";
import { Notices } from "../kit/notices.js";
import { SearchBox, shareText } from "../kit/search-box.js";
import { Tabs } from "../kit/tabs.js";
import { usePlace } from "../kit/use-place.js";
import { usePulled } from "../kit/use-pulled.js";
import { FactPane } from "./fact-pane.js";
import { FactTable } from "./fact-table.js";
import { GraphPane } from "./graph-pane.js";
import type { Host } from "./protocol.js";

const TABS: Record<Tab, string> = { facts: "Facts", conflicts: "Conflicts", gaps: "Gaps" };

interface Place extends Filter {
  selected: Selection | null;
}

const START: Place = { tab: "facts", search: "", showsInactive: false, selected: null };

export function App({ host, version }: { host: Host; version: number }): JSX.Element {
  const [place, change, setPlace] = usePlace(START);
  const [walked, setWalked] = useState<Place[]>([]);
  const [span, setSpan] = useState({ from: 0, count: 60 });
  const { selected, ...filter } = place;
  const { answer: frame, problem } = usePulled(() => host.table({ ...filter, span }), [filter, span, version]);
  const { destination } = frame ?? {};
  useEffect(() => {
    if (destination) setPlace({ ...START, tab: destination.tab, selected: destination.selected ?? null });
  }, [destination?.serial]);

  const select = (selection: Selection | null): void => change({ selected: selection });
  const walk = (name: string): void => {
    if (place.tab === "facts" && place.search === exactTerm("about", name)) return;
    setWalked([...walked, place]);
    change({ tab: "facts", search: exactTerm("about", name), selected: null });
  };
  const back = (): void => {
    setPlace(walked.at(-1) ?? place);
    setWalked(walked.slice(0, -1));
  };

  return (
    <main class="live-page knowledge">
      <h1 class="screen-reader-only">Knowledge graph</h1>
      <div class="toolbar">
        <IconButton icon="arrow-left" label="Back" disabled={walked.length === 0} onClick={back} />
        <SearchBox
          label="Search facts"
          placeholder="Search: text, subject:, predicate:, object:, agent:, source:"
          value={filter.search}
          onInput={(search) => change({ search, selected: null })}
        />
        {frame && <CountedTabs table={frame} tab={filter.tab} choose={(tab) => change({ tab, selected: null })} />}
        <label title="Also list the facts that were outvoted, superseded, overruled or retracted">
          <input
            type="checkbox"
            checked={filter.showsInactive}
            onChange={({ currentTarget }) => change({ showsInactive: currentTarget.checked })}
          />
          Inactive facts
        </label>
      </div>
      <Notices notices={[problem, ...(frame?.notices ?? [])]} />
      {!frame && !problem && <div class="empty">Reading the facts…</div>}
      {frame?.counts.facts.all === 0 && !selected && <NoFacts host={host} />}
      {frame && (frame.counts.facts.all > 0 || selected) && (
        <div class="body">
          <GraphPane {...{ host, version, filter, selected, select, walk }} />
          <div class="side">
            <FactTable
              {...{ selected, select }}
              table={frame}
              resetOn={JSON.stringify(filter)}
              onSpan={setSpan}
              clearSearch={() => change({ search: "" })}
            />
            {selected && (
              <FactPane
                key={JSON.stringify(selected)}
                {...{ host, version, selected, select, walk }}
                isTrusted={frame.isTrusted}
              />
            )}
          </div>
        </div>
      )}
    </main>
  );
}

function CountedTabs({ table, tab, choose }: { table: Table; tab: Tab; choose: (tab: Tab) => void }): JSX.Element {
  const options = (Object.keys(TABS) as Tab[]).map((value) => {
    const { all, matches } = table.counts[value];
    const label = (
      <>
        {value === "conflicts" && all > 0 && <Icon name="warning" class="warning" />}
        {TABS[value]}
        <span class="badge">{shareText(matches, all)}</span>
      </>
    );
    return { value, label };
  });
  return <Tabs label="What the table lists" options={options} value={tab} onChange={choose} />;
}

function NoFacts({ host }: { host: Host }): JSX.Element {
  return (
    <div class="empty">
      <p>There is no active fact. One shows as soon as an agent asserts it:</p>
      <code>{'await me.knowledge.assert({ subject: "acme", predicate: "founded", object: 1999 })'}</code>
      <button type="button" onClick={() => void host.openSpec()}>
        Open State Spec
      </button>
    </div>
  );
}
