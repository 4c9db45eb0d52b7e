import { Component, type JSX } from "preact";
import { visibleText } from "../../../base/visible-text.js";
import type { Row } from "../../../log/log-types.js";
import { agentColour } from "../../kit/agent-colour.js";
import { ClippedName } from "../../kit/clipped-name.js";
import { Icon } from "../../kit/icon.js";
import { clockOf, fullTime, timeAgo, timeFrom } from "../../kit/time-text.js";
import { HoverAction } from "../controls/hover-action.js";
import type { FindingsByRow } from "../findings/findings-by-row.js";
import { FindingIcon } from "../findings/row-findings.js";
import type { LogModel } from "../log-model.js";
import type { TimeMode } from "../protocol.js";
import { type Column, keyOf, textOf } from "./columns.js";

interface EventRowProps {
  model: LogModel;
  columns: Column[];
  position: number;
  /** Absent while its page is on the way. */
  row: Row | undefined;
  findings: FindingsByRow;
  selected: boolean;
  time: TimeMode;
  /** What a relative time is counted from. */
  origin: number;
}

const FAULTS = { unreadable: "Unreadable", oversized: "Too large" };

export class EventRow extends Component<EventRowProps> {
  /** Every frame brings new copies of mostly the same rows, and comparing them is far cheaper than drawing them. */
  override shouldComponentUpdate(next: EventRowProps): boolean {
    const differs = (key: keyof EventRowProps): boolean =>
      next[key] !== this.props[key] && (key !== "row" || JSON.stringify(next.row) !== JSON.stringify(this.props.row));
    return (Object.keys(next) as (keyof EventRowProps)[]).some(differs);
  }

  render(): JSX.Element {
    const { columns, position, row, selected, findings } = this.props;
    const finding = row?.kind === "event" && !row.failure ? findings.faultAt(row) : undefined;
    return (
      <div
        role="row"
        id={`row-${position}`}
        class={`row ${row?.kind ?? "pending"} ${row?.failure ? "failure" : ""}`}
        data-position={position}
        aria-rowindex={position + 2}
        aria-selected={selected}
      >
        <span role="gridcell" class="mark">
          {finding && (
            <FindingIcon severity={finding.severity} label={`${finding.rule}: ${visibleText(finding.message)}`} />
          )}
          {row?.failure && <Icon name="error" label="Failure" class="error" />}
          {row && row.kind !== "event" && <Icon name="warning" label={FAULTS[row.kind]} class="warning" />}
        </span>
        {row &&
          columns.map((column) => (
            <span role="gridcell" key={keyOf(column)} class={`cell ${column.kind}`} data-column={keyOf(column)}>
              {column.kind === "time" ? this.time(row, column.detail) : this.value(column, row)}
            </span>
          ))}
      </div>
    );
  }

  private time({ time: ms }: Row, detail: string): JSX.Element | null {
    const { time, origin } = this.props;
    if (ms === null) return null;
    const { date, clock: exact } = clockOf(ms, time);
    const clock = detail === "seconds" ? exact.slice(0, 8) : exact;
    return (
      <span class="clipped" title={`${fullTime(ms, "local")} local\n${fullTime(ms, "utc")}`}>
        {detail === "date" && (time === "local" || time === "utc") && <span class="date">{date.slice(5)} </span>}
        {time === "ago" ? timeAgo(ms, origin) : time === "selected" ? timeFrom(ms, origin) : clock}
      </span>
    );
  }

  private value(column: Column, row: Row): JSX.Element | null {
    const { model } = this.props;
    const text = textOf(column, row, model.opening.log.folder);
    if (text === null) return null;
    const shown = visibleText(text);
    const fault = column.kind === "summary" && row.kind !== "event" && FAULTS[row.kind];
    return (
      <>
        {keyOf(column) === "agent" && <span class="swatch" style={{ background: agentColour(text) }} />}
        {fault && <span class="clipped fault">{row.line === null ? fault : `${fault} at line ${row.line}`}: </span>}
        {column.kind === "name" || column.kind === "file" ? (
          <ClippedName name={text} />
        ) : (
          <span class="clipped" title={shown}>
            {shown}
          </span>
        )}
        {"field" in column && (
          <span class="hover-actions">
            <HoverAction icon="filter" label={`Only ${shown}`} run={() => model.only(column.field, text)} />
            <HoverAction
              icon="eye-closed"
              label={`Exclude ${shown}`}
              run={() => model.filter(column.field, text, true)}
            />
          </span>
        )}
      </>
    );
  }
}
