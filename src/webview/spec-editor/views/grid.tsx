import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Guarded } from "../../../spec/access.js";
import { EVERY_AGENT } from "../../../spec/definition.js";
import { coordinationOf } from "../../../spec/design/coordination.js";
import { agentLabel } from "../../../spec/design/diagram.js";
import { listKeys, onKeys } from "../../kit/keys.js";
import { Agent } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";
import { NoneYet } from "../form/parts.js";
import type { Page } from "../page.js";
import { GridRow, RIGHTS, ROW_HEIGHT } from "./grid-row.js";

/** Rows drawn beyond those in sight, so that an arrow key always has one to go to. */
const SPARE_ROWS = 4;
const START = { row: 0, column: 0 };

export const gridView: Page = {
  id: "grid",
  label: "Access grid",
  icon: "table",
  heading: "Who reads and writes what",
  why: "Generated code holds each agent to this grid, in its types and again at run time.",
  Body: AccessGrid,
};

/** Agents by pieces. Only the rows in sight are drawn, and the whole grid is one stop for the Tab key. */
export function AccessGrid(): JSX.Element {
  const { spec } = useEditor();
  const agents = [EVERY_AGENT, ...Object.keys(spec.agents)];
  const declared = (["state", "memory"] as const).flatMap((section) =>
    Object.entries<Guarded>(spec[section]).map(([name, guarded]) => ({ name, guarded, path: [section, name] })),
  );
  const sections = coordinationOf(spec).map((row) => ({ name: row.name, guarded: row, path: [row.section] }));
  const rows = [...declared, ...sections].map((piece, row) => ({ ...piece, row }));
  const [topRow, setTopRow] = useState(0);
  const [cursor, setCursor] = useState(START);
  const table = useRef<HTMLTableElement>(null);
  // The cursor moves only while the grid has the focus, though the row that had it may be gone by now.
  useLayoutEffect(() => {
    if (cursor !== START) table.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }, [cursor]);

  if (agents.length === 1 || rows.length === 0) return <NoneYet of={agents.length === 1 ? "agents" : "state"} />;

  const first = Math.max(0, Math.min(topRow, rows.length - 1) - SPARE_ROWS);
  const end = Math.min(rows.length, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const lastColumn = agents.length * RIGHTS.length;
  const stop = { row: clamp(cursor.row, first, end - 1), column: Math.min(cursor.column, lastColumn) };
  const go = (row: number, column: number): void => {
    if (row < first || row >= end) setTopRow(row);
    setCursor({ row, column: clamp(column, 0, lastColumn) });
  };
  const onKeyDown = onKeys({
    ...listKeys(stop.row, rows.length, (row) => go(row, stop.column)),
    ArrowLeft: () => go(stop.row, stop.column - 1),
    ArrowRight: () => go(stop.row, stop.column + 1),
    Home: () => go(stop.row, 0),
    End: () => go(stop.row, lastColumn),
    "Mod+Home": () => go(0, stop.column),
    "Mod+End": () => go(rows.length - 1, stop.column),
  });

  return (
    <>
      <p class="muted">
        R lets an agent read, and W lets it write. A writer can always read.
        {spec.handoffs && " For handoffs, W sends and R receives, as their routes say."}
      </p>
      <div
        class="grid-scroller"
        onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      >
        <table
          ref={table}
          class="grid"
          role="grid"
          aria-label="Access"
          aria-rowcount={rows.length + 1}
          onKeyDown={onKeyDown}
        >
          <thead>
            <tr aria-rowindex={1}>
              <th scope="col">Piece</th>
              {agents.map((agent) => (
                <th scope="col">{agent === EVERY_AGENT ? agentLabel(agent) : <Agent name={agent} />}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr key="above" aria-hidden style={{ height: first * ROW_HEIGHT }} />
            {rows.slice(first, end).map((piece) => (
              <GridRow
                key={piece.row}
                {...piece}
                agents={agents}
                stop={piece.row === stop.row ? stop.column : undefined}
                onFocus={setCursor}
              />
            ))}
            <tr key="below" aria-hidden style={{ height: (rows.length - end) * ROW_HEIGHT }} />
          </tbody>
        </table>
      </div>
    </>
  );
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
