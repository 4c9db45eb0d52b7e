import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import type { Filter, Graph, Selection } from "../../fleet/views/knowledge/knowledge-types.js";
import { IconButton } from "../kit/icon.js";
import { Line } from "../kit/user-text.js";
import { usePulled } from "../kit/use-pulled.js";
import { Drawing } from "./drawing.js";
import type { Host } from "./protocol.js";

interface GraphPaneProps {
  host: Host;
  version: number;
  filter: Filter;
  selected: Selection | null;
  select: (selection: Selection) => void;
  walk: (name: string) => void;
}

/** Which of a hub's edges a person turned to. It holds until they search or choose another fact. */
interface Turn {
  place: string;
  page: number;
  predicate: string | null;
}

export function GraphPane({ host, version, filter, selected, select, walk }: GraphPaneProps): JSX.Element {
  const place = JSON.stringify([filter, selected]);
  const [turn, setTurn] = useState<Turn>();
  const { page = null, predicate = null } = turn?.place === place ? turn : {};
  const shown = useRef<{ filter: string; centre: string | null }>();
  const { answer: graph } = usePulled(async () => {
    const centre = shown.current?.filter === JSON.stringify(filter) ? shown.current.centre : null;
    const next = await host.graph({ ...filter, selected, centre, page, predicate });
    shown.current = { filter: JSON.stringify(filter), centre: next.centre };
    return next;
  }, [place, page, predicate, version]);

  const whole = filter.tab !== "facts" ? "" : filter.search === "" ? "All facts" : "All that matches";
  const selectInPlace = (selection: Selection): void => {
    setTurn({ place: JSON.stringify([filter, selection]), page: graph?.paging?.page ?? 0, predicate });
    select(selection);
  };
  return (
    <section class="graph" aria-label="Graph">
      <header>
        {graph && <Line text={graph.centre === null ? whole : `Around ${graph.centre}`} />}
        {graph?.paging && (
          <Pager paging={graph.paging} predicate={predicate} turnTo={(part) => setTurn({ ...part, place })} />
        )}
      </header>
      {graph && <Drawing graph={graph} select={selectInPlace} walk={walk} />}
    </section>
  );
}

interface PagerProps {
  paging: NonNullable<Graph["paging"]>;
  predicate: string | null;
  turnTo: (turn: Omit<Turn, "place">) => void;
}

function Pager({ paging: { page, size, total, predicates }, predicate, turnTo }: PagerProps): JSX.Element {
  const [first, last, all] = [page * size + 1, Math.min(total, (page + 1) * size), total].map((count) =>
    count.toLocaleString("en-US"),
  );
  const pages = Math.ceil(total / size);
  return (
    <div class="pager">
      <select
        aria-label="Predicate"
        value={predicate ?? ""}
        onChange={({ currentTarget }) => turnTo({ page: 0, predicate: currentTarget.value || null })}
      >
        <option value="">All predicates</option>
        {predicates.map(([name, edges]) => (
          <option key={name} value={name}>
            {visibleText(name)} ({edges.toLocaleString("en-US")})
          </option>
        ))}
      </select>
      <IconButton
        icon="chevron-left"
        label="Previous Edges"
        onClick={() => turnTo({ page: (page + pages - 1) % pages, predicate })}
      />
      <span class="muted">{`${first}–${last} of ${all}`}</span>
      <IconButton
        icon="chevron-right"
        label="Next Edges"
        onClick={() => turnTo({ page: (page + 1) % pages, predicate })}
      />
    </div>
  );
}
