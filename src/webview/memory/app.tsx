import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { CollectionPage } from "../../fleet/views/memory/memory-view-types.js";
import { DEFAULT_IMPORTANCE } from "../../runtime/typescript/memory-types.js";
import { Icon } from "../kit/icon.js";
import { Notices } from "../kit/notices.js";
import { SearchBox, shareText } from "../kit/search-box.js";
import { usePlace } from "../kit/use-place.js";
import { usePulled } from "../kit/use-pulled.js";
import { DraftPane } from "./draft-pane.js";
import { NoCollection, NoRows } from "./empty-states.js";
import { Filters } from "./filters.js";
import { MemoryList } from "./memory-list.js";
import { MemoryPane } from "./memory-pane.js";
import { ModelLine } from "./model-line.js";
import { filterOf, START } from "./place.js";
import type { Host } from "./protocol.js";

/** An endpoint charges for each query, so one is sent when the typing pauses. */
const TYPING_MS = 250;

export function App({ host, version }: { host: Host; version: number }): JSX.Element {
  const [place, change, setPlace] = usePlace(START);
  const [span, setSpan] = useState({ from: 0, count: 60 });
  const { collection, narrowing, showsEnded, selected, draft } = place;
  const query = useTyped(place.query);
  const question = { collection, query, filter: filterOf(narrowing, Date.now()), showsEnded, span };
  const { answer: frame, problem } = usePulled(() => host.page(question), [question, version]);
  const { shown, destination, use = "untrusted" } = frame ?? {};
  const turnTo = (name: string): void => {
    if (name !== (collection ?? shown?.collection))
      setPlace((last) => ({ ...START, collection: name, draft: last.draft }));
  };
  useEffect(() => void (destination && turnTo(destination.collection)), [destination?.serial]);

  const isTrusted = use !== "untrusted";
  const compose = (): void =>
    change({ draft: draft ?? { collection: shown!.collection, text: "", tags: "", importance: DEFAULT_IMPORTANCE } });
  const added = (id: string): void => setPlace({ ...START, collection: draft?.collection, selected: id });

  return (
    <main class="live-page memory">
      <h1 class="screen-reader-only">Memory</h1>
      {frame && shown && (
        <>
          <div class="toolbar">
            {frame.collections.length > 1 && (
              <select
                aria-label="Collection"
                title="Collection"
                value={shown.collection}
                onChange={({ currentTarget }) => turnTo(currentTarget.value)}
              >
                {frame.collections.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            )}
            <SearchBox
              label="Search by meaning"
              placeholder={`Search ${shown.collection} by meaning`}
              value={place.query}
              onInput={(typed) => change({ query: typed, selected: null })}
            />
            <button type="button" disabled={!isTrusted} onClick={compose}>
              <Icon name="add" />
              Add Memory
            </button>
            <span class="total muted">{totalText(shown, showsEnded)}</span>
          </div>
          <Filters {...{ shown, place, change }} />
          <ModelLine host={host} model={shown.model} use={use} isSearch={shown.listing !== "newest"} />
        </>
      )}
      <Notices notices={[problem, ...(shown?.notices ?? [])]} />
      {!frame && !problem && <div class="empty">Reading the memories…</div>}
      {(frame ? !shown : problem) && <NoCollection host={host} isKnown={frame !== undefined} />}
      {shown && (
        <div class="body">
          {shown.rows.total === 0 ? (
            <NoRows {...{ shown, place, change }} />
          ) : (
            <MemoryList
              {...{ shown, selected }}
              select={(id) => change({ selected: id })}
              resetOn={JSON.stringify([collection, query, narrowing, showsEnded])}
              onSpan={setSpan}
            />
          )}
          {draft && <DraftPane {...{ host, draft, isTrusted, added }} edit={(next) => change({ draft: next })} />}
          {!draft && selected !== null && (
            <MemoryPane key={selected} id={selected} {...{ host, version, shown, place, change, isTrusted }} />
          )}
        </div>
      )}
    </main>
  );
}

function useTyped(text: string): string {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), text === "" ? 0 : TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return text === "" ? text : paused;
}

function totalText({ listing, rows, counts }: CollectionPage, showsEnded: boolean): string {
  if (listing === "awaited") return "";
  if (listing === "ranked") return rows.total === 1 ? "1 result" : `${rows.total} results, best first`;
  const all = counts.live + (showsEnded ? counts.ended : 0);
  return `${shareText(rows.total, all)} ${all === 1 ? "memory" : "memories"}`;
}
