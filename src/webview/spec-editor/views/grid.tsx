import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Guarded } from "../../../spec/access.js";
import { EVERY_AGENT } from "../../../spec/definition.js";
import { coordinationOf } from "../../../spec/design/coordination.js";
import { agentLabel } from "../../../spec/design/diagram.js";
import { useEditor } from "../editor.js";
import { AgentDot } from "../form/parts.js";
import type { Page } from "../page.js";
import { GridRow, RIGHTS, ROW_HEIGHT } from "./grid-row.js";

/** Rows drawn beyond those in sight, so that an arrow key always has one to go to. */
const SPARE_ROWS = 4;
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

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
  const { spec, navigator } = useEditor();
  const agents = [EVERY_AGENT, ...Object.keys(spec.agents)];
  const declared = (["state", "memory"] as const).flatMap((section) =>
    Object.entries<Guarded>(spec[section]).map(([name, guarded]) => ({ name, guarded, path: [section, name] })),
  );
  const sections = coordinationOf(spec).map((row) => ({ name: row.name, guarded: row, path: [row.section] }));
  const rows = [...declared, ...sections].map((piece, row) => ({ ...piece, row }));
  const [topRow, setTopRow] = useState(0);
  const [cursor, setCursor] = useState({ row: 0, column: 0 });
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    if (table.current?.contains(document.activeElement))
      table.current.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }, [cursor]);

  if (agents.length === 1 || rows.length === 0) {
    return (
      <p class="empty">
        The grid needs an agent and a piece.{" "}
        <button type="button" class="link" onClick={() => navigator.reveal([agents.length === 1 ? "agents" : "state"])}>
          Add {agents.length === 1 ? "an agent" : "a piece"}
        </button>
      </p>
    );
  }

  const first = Math.max(0, Math.min(topRow, rows.length - 1) - SPARE_ROWS);
  const end = Math.min(rows.length, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const lastColumn = agents.length * RIGHTS.length;
  const stop = { row: clamp(cursor.row, first, end - 1), column: Math.min(cursor.column, lastColumn) };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [down, right] = MOVES[event.key] ?? [];
    if (down === undefined || right === undefined) return;
    event.preventDefault();
    setCursor({ row: clamp(stop.row + down, 0, rows.length - 1), column: clamp(stop.column + right, 0, lastColumn) });
  };

  return (
    <>
      <p class="muted">
        Click R to let an agent read, and W to let it write. A writer can always read.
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
                <th scope="col" title={agentLabel(agent)}>
                  {agent !== EVERY_AGENT && <AgentDot agent={agent} />} {agentLabel(agent)}
                </th>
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
                onPoint={setCursor}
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
