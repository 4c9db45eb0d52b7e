import type { JSX } from "preact";
import type { Role } from "../../../log/log-types.js";
import { IconButton } from "../../kit/icon.js";
import { drag } from "../controls/drag.js";
import type { LogModel } from "../log-model.js";
import { type Column, keyOf, pinnedLabel, takenText } from "./columns.js";

export const ROLE_TITLES: Record<Role, string> = { time: "Time", agent: "Agent", run: "Run", type: "Type" };
const PLAIN_TITLES = { line: "Line", file: "File", summary: "Summary" };

const MIN_COLUMN_PIXELS = 24;

interface HeadingsProps {
  model: LogModel;
  columns: Column[];
  onResize: (column: Column, pixels: number) => void;
}

export function Headings({ model, columns, onResize }: HeadingsProps): JSX.Element {
  const resize = (column: Column) => (press: PointerEvent) => {
    const { left } = (press.currentTarget as Element).parentElement!.getBoundingClientRect();
    drag(press, ({ clientX }) => onResize(column, Math.max(MIN_COLUMN_PIXELS, clientX - left)));
  };
  return (
    <div role="row" class="headings" aria-rowindex={1}>
      <span role="columnheader">
        <span class="screen-reader-only">Status</span>
      </span>
      {columns.map((column) => (
        <span role="columnheader" key={keyOf(column)} class={`heading ${column.kind}`}>
          {column.kind === "time" ? (
            <RoleHeading model={model} role="time" />
          ) : column.kind === "name" ? (
            <RoleHeading model={model} role={column.field} />
          ) : column.kind === "pinned" ? (
            <>
              <span class="clipped" title={column.field}>
                {pinnedLabel(column.field)}
              </span>
              <IconButton icon="close" label={`Unpin ${column.field}`} onClick={() => model.togglePin(column.field)} />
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
  const { taken = [], mapped = false } = model.feed.overview?.fields[role] ?? {};
  const origin = taken.length > 0 ? `is taken from ${taken.join(", ")}` : "is not taken from any field";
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
      <span class="field clipped">{takenText(taken)}</span>
    </button>
  );
}
