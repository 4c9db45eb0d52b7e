import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { visibleText } from "../../../base/visible-text.js";
import { type Guarded, mayRead, mayWrite } from "../../../spec/access.js";
import { EVERY_AGENT } from "../../../spec/definition.js";
import { grantEdits } from "../../../spec/design/grants.js";
import { Icon } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { FindingsMark } from "../form/findings.js";

export const ROW_HEIGHT = 28;
export const RIGHTS = [
  { list: "readers", letter: "R", verb: "reads", inRoutes: "receives", holds: mayRead },
  { list: "writers", letter: "W", verb: "writes", inRoutes: "sends", holds: mayWrite },
] as const;

interface GridRowProps {
  row: number;
  name: string;
  path: JsonPath;
  guarded: Guarded;
  agents: string[];
  /** The column at which the Tab key enters the grid, if it is in this row. */
  stop: number | undefined;
  onFocus: (cell: { row: number; column: number }) => void;
}

/** One piece's name, and two buttons for each agent. */
export function GridRow({ row, name, path, guarded, agents, stop, onFocus }: GridRowProps): JSX.Element {
  const { store, navigator, blocked, findingsUnder } = useEditor();
  // A right to hand off has two ends, so one cell cannot give it.
  const isRouted = path[0] === "handoffs";
  const at = (column: number): JSX.HTMLAttributes<HTMLButtonElement> => ({
    tabIndex: column === stop ? 0 : -1,
    onFocus: () => onFocus({ row, column }),
  });

  const cell = (agent: string, place: number): JSX.Element => (
    <td>
      {RIGHTS.map(({ list, letter, verb, inRoutes, holds }, offset) => {
        const granted = isRouted
          ? guarded[list].includes(agent) || guarded[list].includes(EVERY_AGENT)
          : holds(guarded, agent);
        const fixed = blocked || isRouted || (list === "readers" && mayWrite(guarded, agent));
        const label = `${agent === EVERY_AGENT ? "every agent" : agent} ${isRouted ? inRoutes : verb} ${name}`;
        const toggle = (): void => {
          const { spec, written } = store.current;
          if (!fixed) store.apply(grantEdits(spec, written, { path, list, agent, granted: !granted }));
        };
        return (
          <button
            type="button"
            class={list}
            title={visibleText(label)}
            aria-label={label}
            aria-pressed={granted}
            aria-disabled={fixed}
            {...at(1 + place * RIGHTS.length + offset)}
            onClick={toggle}
          >
            {letter}
          </button>
        );
      })}
    </td>
  );
  // Every edit gives a new spec, so a row is known to be unchanged by its content alone.
  const content = JSON.stringify([row, path, guarded.writers, guarded.readers, agents, stop, blocked]);
  const cells = useMemo(() => <>{agents.map(cell)}</>, [content]);

  return (
    <tr aria-rowindex={row + 2} style={{ height: ROW_HEIGHT }}>
      <th scope="row">
        <div class="piece-name">
          <button
            type="button"
            class="link one-line"
            title={visibleText(name)}
            {...at(0)}
            onClick={() => navigator.reveal(path)}
          >
            {path[0] === "memory" && <Icon name="database" label="memory" />}
            {path.length === 1 && <Icon name="organization" label="coordination" />} {visibleText(name)}
          </button>
          <FindingsMark findings={findingsUnder(path)} />
        </div>
      </th>
      {cells}
    </tr>
  );
}
