import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CollectionPage, MemoryRow } from "../../fleet/views/memory/memory-view-types.js";
import type { Span } from "../../fleet/views/stretch.js";
import { Icon } from "../kit/icon.js";
import { momentText } from "../kit/time-text.js";
import { Agent, Line } from "../kit/user-text.js";
import { PagedList } from "../kit/paged-list.js";
import { Marked } from "./marked.js";

const ROW_HEIGHT = 48;

interface MemoryListProps {
  shown: CollectionPage;
  resetOn: string;
  selected: string | null;
  select: (id: string | null) => void;
  onSpan: (span: Span) => void;
}

export function MemoryList({ shown, resetOn, selected, select, onSpan }: MemoryListProps): JSX.Element {
  const { rows, listing } = shown;
  const ref = useRef<HTMLDivElement>(null);
  const last = useRef(rows);
  // New memories come at the top, and would push away the ones that a person has scrolled to.
  useLayoutEffect(() => {
    const list = ref.current!.firstElementChild!;
    const before = last.current;
    last.current = rows;
    if (listing !== "newest" || list.scrollTop === 0 || rows.total === before.total) return;
    const top = Math.floor(list.scrollTop / ROW_HEIGHT);
    const index = rows.items.findIndex(({ id }) => id === before.items[top - before.from]?.id);
    list.scrollTop += ROW_HEIGHT * (index < 0 ? rows.total - before.total : rows.from + index - top);
  }, [rows]);

  return (
    <div ref={ref} class="list">
      <PagedList
        {...{ onSpan, resetOn }}
        label={listing === "newest" ? "Memories, newest first" : "Results, best first"}
        rowHeight={ROW_HEIGHT}
        stretch={rows}
        keyOf={({ id }) => id}
        selected={selected ?? undefined}
        onSelect={({ id }) => select(id)}
        onDeselect={() => select(null)}
      >
        {(row) => <Row {...row} />}
      </PagedList>
    </div>
  );
}

function Row({ text, agent, time, tags, source, standing, score }: MemoryRow): JSX.Element {
  return (
    <>
      <div class="statement">
        <span class={`one-line text ${standing}`}>
          <Marked text={text} />
        </span>
        {score !== undefined && (
          <span class="score" title="Score">
            <span class="screen-reader-only">score </span>
            {score.toFixed(2)}
          </span>
        )}
      </div>
      <div class="about">
        {standing !== "live" && (
          <span class="labelled">
            <Icon name={standing === "forgotten" ? "circle-slash" : "history"} />
            {standing}
          </span>
        )}
        {agent !== null && <Agent name={agent} />}
        {time !== null && <span class="labelled">{momentText(time)}</span>}
        {(source || tags.length > 0) && (
          <span class="labelled yielding">
            <Icon name={source ? "file" : "tag"} label={source ? "From the file" : "Tags"} />
            <Line text={source?.file ?? tags.join(", ")} />
          </span>
        )}
      </div>
    </>
  );
}
