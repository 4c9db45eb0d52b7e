import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { countOf } from "../../../base/quantities.js";
import { Icon } from "../../kit/icon.js";
import { type KeyMap, listKeys, onKeys } from "../../kit/keys.js";
import { useSize } from "../../kit/use-size.js";
import { useMenu } from "../controls/menu.js";
import { NoRows } from "../empty-states.js";
import { focusDetail } from "../focus.js";
import type { LogModel } from "../log-model.js";
import { columnsFor, ColumnWidths, keyOf } from "./columns.js";
import { EventRow } from "./event-row.js";
import { Headings } from "./headings.js";
import { copyRow, rowMenu } from "./row-menu.js";
import { Scrollbar } from "./scrollbar.js";
import { ROW_HEIGHT, visibleRange } from "./viewport.js";
import "./rows.css";

/** As in VS Code's own lists. */
const FAST_SCROLL = 5;

export function RowList({ model }: { model: LogModel }): JSX.Element {
  const { feed, opening, preferences } = model;
  const [body, { width, height }] = useSize();
  const [menu, openMenu] = useMenu();
  const [widths] = useState(() => new ColumnWidths());
  const [dragged, setDragged] = useState<ReadonlyMap<string, number>>(new Map());
  const now = useClock(preferences.time === "ago");
  useLayoutEffect(() => void (height > 0 && feed.resize(height / ROW_HEIGHT)), [height]);

  const { top, size, total } = feed.viewport;
  const { first, end } = visibleRange(feed.viewport);
  const positions = Array.from({ length: end - first }, (_, index) => first + index);
  const rows = positions.flatMap((position) => feed.rowAt(position) ?? []);
  const { merged, folder } = opening.log;
  const columns = useMemo(() => columnsFor({ width, merged, pinned: feed.pinned }), [width, feed.pinned]);
  widths.fit(columns, rows, folder, feed.overview?.fields);

  const origins = { local: 0, utc: 0, ago: now, selected: feed.selectedRow?.time ?? rows[0]?.time ?? 0 };

  const onWheel = (event: WheelEvent): void => {
    const rowsPerUnit = [1 / ROW_HEIGHT, 1, size][event.deltaMode] ?? 1;
    event.preventDefault();
    if (event.deltaY !== 0) feed.scrollBy(event.deltaY * rowsPerUnit * (event.altKey ? FAST_SCROLL : 1));
  };
  const onClick = (event: MouseEvent): void => {
    const position = positionOf(event);
    if (position !== undefined) feed.select(position);
  };
  const showMenu = (click?: MouseEvent): void => {
    const position = (click && positionOf(click)) ?? feed.selectedPosition;
    const row = position === undefined ? undefined : feed.rowAt(position);
    const element = document.getElementById(`row-${position}`);
    if (row && element) openMenu(rowMenu(model, row), element, click);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target === event.currentTarget) onKeys({ ...keysOf(model), "Shift+F10": showMenu })(event);
  };

  return (
    <div class="row-list">
      <div
        role="grid"
        class="grid"
        tabIndex={0}
        aria-label="Events"
        aria-rowcount={total + 1}
        aria-activedescendant={
          positions.includes(feed.selectedPosition ?? -1) ? `row-${feed.selectedPosition}` : undefined
        }
        style={{ "--columns": widths.template(columns, dragged, preferences.time) }}
        onKeyDown={onKeyDown}
        onContextMenu={showMenu}
      >
        <Headings
          model={model}
          columns={columns}
          onResize={(column, pixels) => setDragged(new Map(dragged).set(keyOf(column), pixels))}
        />
        <div class="rows" ref={body} onWheel={onWheel}>
          {/* A row that leaves the view hands its elements to one that enters. */}
          <div role="rowgroup" style={{ translate: `0 ${Math.round((first - top) * ROW_HEIGHT)}px` }} onClick={onClick}>
            {positions.map((position) => (
              <EventRow
                key={position % Math.ceil(size + 1)}
                {...{ model, columns, position }}
                row={feed.rowAt(position)}
                findings={model.findings}
                selected={position === feed.selectedPosition}
                time={preferences.time}
                origin={origins[preferences.time]}
              />
            ))}
          </div>
          <Scrollbar feed={feed} track={height} />
        </div>
      </div>
      {total === 0 && <NoRows model={model} />}
      {feed.newRows > 0 && (
        <button type="button" class="primary new-rows" title="Follow the log" onClick={() => feed.setFollowing(true)}>
          <Icon name="arrow-down" />
          {countOf(feed.newRows, "new event")}
        </button>
      )}
      {menu}
    </div>
  );
}

function keysOf(model: LogModel): KeyMap {
  const { feed } = model;
  const { top, size, total } = feed.viewport;
  const row = feed.selectedRow;
  const page = Math.max(1, Math.floor(size) - 1);
  const enterAt = (position: number) => () => total > 0 && feed.select(position);
  const toEnd = (): void => {
    enterAt(total - 1)();
    feed.setFollowing(true);
  };
  const current = feed.selectedPosition ?? Math.ceil(top);
  return {
    ...listKeys(current, total, (position) => feed.select(position), page),
    ...(feed.selectedPosition === undefined && {
      ArrowDown: enterAt(Math.ceil(top)),
      ArrowUp: enterAt(Math.floor(top + size) - 1),
    }),
    End: toEnd,
    "Mod+End": toEnd,
    "Mod+Home": enterAt(0),
    "Mod+ArrowUp": () => feed.scrollBy(-1),
    "Mod+ArrowDown": () => feed.scrollBy(1),
    Enter: row && focusDetail,
    "Mod+Enter": row && (() => model.host.openLine(row)),
    "Mod+c": row && (() => copyRow(model, row)),
    Escape: row && (() => feed.deselect()),
  };
}

function positionOf({ target }: MouseEvent): number | undefined {
  const position = (target as Element).closest<HTMLElement>(".row")?.dataset.position;
  return position === undefined ? undefined : Number(position);
}

/** The time, to the second. It stands still while it is not needed. */
function useClock(running: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!running) return;
    setNow(Date.now());
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [running]);
  return now;
}
