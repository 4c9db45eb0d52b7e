import type { JSX } from "preact";
import { visibleText } from "../../../base/visible-text.js";
import type { Role } from "../../../log/log-types.js";
import { IconButton } from "../../kit/icon.js";
import { onKeys } from "../../kit/keys.js";
import { drag } from "../controls/drag.js";
import type { LogModel } from "../log-model.js";
import { type Column, keyOf, pinnedLabel, ROLE_TITLES, takenText } from "./columns.js";

const PLAIN_TITLES = { line: "Line", file: "File", summary: "Summary" };

const MIN_COLUMN_PIXELS = 24;
const STEP_PIXELS = 24;

interface HeadingsProps {
  model: LogModel;
  columns: Column[];
  onResize: (column: Column, pixels: number) => void;
}

export function Headings({ model, columns, onResize }: HeadingsProps): JSX.Element {
  const setWidth = (column: Column, pixels: number): void => onResize(column, Math.max(MIN_COLUMN_PIXELS, pixels));
  const resize = (column: Column) => (press: PointerEvent) => {
    const { left } = (press.currentTarget as Element).parentElement!.getBoundingClientRect();
    drag(press, ({ clientX }) => setWidth(column, clientX - left));
  };
  const resizeByKey = (column: Column) => (event: KeyboardEvent) => {
    const by = (pixels: number) => () => setWidth(column, (event.currentTarget as Element).clientWidth + pixels);
    onKeys({ "Shift+ArrowLeft": by(-STEP_PIXELS), "Shift+ArrowRight": by(STEP_PIXELS) })(event);
  };
  return (
    <div role="row" class="headings" aria-rowindex={1}>
      <span role="columnheader">
        <span class="screen-reader-only">Status</span>
      </span>
      {columns.map((column) => (
        <span
          role="columnheader"
          key={keyOf(column)}
          class={`heading ${column.kind}`}
          tabIndex={column.kind === "file" ? 0 : undefined}
          onKeyDown={resizeByKey(column)}
        >
          {column.kind === "time" ? (
            <RoleHeading model={model} role="time" />
          ) : column.kind === "name" ? (
            <RoleHeading model={model} role={column.field} />
          ) : column.kind === "pinned" ? (
            <>
              <span class="clipped" title={visibleText(column.field)}>
                {pinnedLabel(column.field)}
              </span>
              <IconButton
                icon="close"
                label={`Unpin ${visibleText(column.field)}`}
                onClick={() => model.togglePin(column.field)}
              />
            </>
          ) : (
            PLAIN_TITLES[column.kind]
          )}
          {column.kind !== "summary" && <span class="column-edge" onPointerDown={resize(column)} />}
        </span>
      ))}
    </div>
  );
}

/** Names the field that the column was taken from, and is the way to correct it. */
function RoleHeading({ model, role }: { model: LogModel; role: Role }): JSX.Element {
  const { overview } = model.feed;
  const { taken = [], mapped = false } = overview?.fields[role] ?? {};
  const origin = taken.length > 0 ? `is taken from ${visibleText(taken.join(", "))}` : "is not taken from any field";
  const title = role === "time" && model.preferences.time === "utc" ? "UTC" : ROLE_TITLES[role];
  return (
    <button
      type="button"
      class="role-heading"
      data-role={role}
      title={`${ROLE_TITLES[role]} ${origin}${mapped ? ", as chosen" : ""}. Click to choose another field.`}
      onClick={() => void model.host.chooseField(role)}
    >
      {title}
      {overview?.rows !== 0 && <span class="field clipped">{takenText(taken)}</span>}
    </button>
  );
}
