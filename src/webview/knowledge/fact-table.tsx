import type { ComponentChildren, JSX } from "preact";
import type { Selection, Tab, Table, TableRow } from "../../fleet/views/knowledge/knowledge-types.js";
import type { Span } from "../../fleet/views/stretch.js";
import { Icon } from "../kit/icon.js";
import { momentText } from "../kit/time-text.js";
import { Agent, Line } from "../kit/user-text.js";
import { PagedList } from "../kit/paged-list.js";

const ROW_HEIGHT = 24;

const HEADINGS: Record<Tab, string[]> = {
  facts: ["Subject", "Predicate", "Object", "Agent", "Conf.", "Source", "Time"],
  conflicts: ["Subject", "Predicate", "Values", "Waits for"],
  gaps: ["Subject", "Lacks"],
};

const NOTHING: Record<Tab, string> = {
  facts: "There is no active fact.",
  conflicts: "No conflict is open. One opens when agents give different values for a predicate that holds one.",
  gaps: "There is no gap. A gap is a subject that lacks a predicate which the spec requires.",
};

interface FactTableProps {
  table: Table;
  resetOn: string;
  selected: Selection | null;
  select: (selection: Selection | null) => void;
  onSpan: (span: Span) => void;
  clearSearch: () => void;
}

export function FactTable({ table, resetOn, selected, select, onSpan, clearSearch }: FactTableProps): JSX.Element {
  const { tab, counts, rows } = table;
  if (rows.total === 0) {
    return (
      <div class="empty">
        <p>{counts[tab].all === 0 ? NOTHING[tab] : `The search matches no ${tab}.`}</p>
        {counts[tab].all > 0 && (
          <button type="button" onClick={clearSearch}>
            Clear the Search
          </button>
        )}
      </div>
    );
  }
  const keyOf = ({ subject, predicate, fact }: Selection): string =>
    JSON.stringify([subject, predicate, tab === "facts" && fact]);
  return (
    <div class={`list table ${tab}`}>
      <PagedList
        {...{ onSpan, resetOn }}
        label={`The ${tab}`}
        headings={HEADINGS[tab]}
        rowHeight={ROW_HEIGHT}
        stretch={rows}
        keyOf={({ selection }) => keyOf(selection)}
        selected={selected ? keyOf(selected) : undefined}
        onSelect={({ selection }) => select(selection)}
        onDeselect={() => select(null)}
      >
        {(row) =>
          cellsOf(row)
            .slice(0, HEADINGS[tab].length)
            .map((cell, index) => (
              <span role="gridcell" key={index}>
                {cell}
              </span>
            ))
        }
      </PagedList>
    </div>
  );
}

function cellsOf({ selection: { subject, predicate }, value, who, fact }: TableRow): ComponentChildren[] {
  const slot = [<Line text={subject} />, <Line text={predicate} />];
  if (!fact) return [...slot, <Line text={value} />, <Line text={who} />];
  const { status, confidence, source, time } = fact;
  const isInactive = status !== "accepted" && status !== "disputed";
  return [
    ...slot,
    <>
      {status === "disputed" && <Icon name="warning" class="warning" label="Disputed" />}
      {isInactive && <Icon name="circle-slash" label={status} />}
      <Line text={value} class={isInactive ? "inactive" : ""} />
    </>,
    <Agent name={who} />,
    <Line text={String(Number(confidence.toFixed(2)))} />,
    <Line text={source ?? ""} />,
    <Line text={momentText(time)} />,
  ];
}
