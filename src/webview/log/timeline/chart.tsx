import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Timeline } from "../../../log/timeline-types.js";
import { agentColour } from "../../kit/agent-colour.js";
import { ClippedName } from "../../kit/clipped-name.js";
import { IconButton } from "../../kit/icon.js";
import { onKeys } from "../../kit/keys.js";
import { fullTime } from "../../kit/time-text.js";
import { useSize } from "../../kit/use-size.js";
import { clamp } from "../clamp.js";
import { drag } from "../controls/drag.js";
import { Kept } from "../controls/kept.js";
import { useInView } from "../controls/use-in-view.js";
import type { LogModel } from "../log-model.js";
import type { Running } from "../protocol.js";
import { Drawing } from "./drawing.js";
import { PhaseStrip, PhaseTints } from "./phase-bands.js";
import { agentName, layOut, nearestShape, type Shape } from "./shapes.js";
import { offsetText, panned, type Span, ticksOf, wholeSpan, zoomed } from "./time-scale.js";

const LEFT_MARGIN = 12;
/** Room for what is written after a bar that ends with the run. */
const RIGHT_MARGIN = 84;
/** Room for the words of a handoff that is drawn below the last bar. */
const BOTTOM_MARGIN = 3;
const TICK_PIXELS = 85;
const DRAG_THRESHOLD = 4;
/** Of the span, for each press of a key. */
const PAN_STEP = 0.25;

interface ChartProps {
  model: LogModel;
  timeline: Timeline;
  running: Running[];
}

export function Chart({ model, timeline, running }: ChartProps): JSX.Element {
  const [plot, { width }] = useSize();
  const layout = useMemo(() => layOut(timeline, running), [timeline, running]);
  const whole = wholeSpan(timeline);
  /** Unset, the chart keeps showing the whole run as it grows. */
  const [zoom, setZoom] = useState<Span>();
  const [activeId, setActiveId] = useState<string>();

  const span = zoom ?? whole;
  const pixels = Math.max(1, width - LEFT_MARGIN - RIGHT_MARGIN);
  const fractionOf = (time: number): number => (time - span.start) / (span.end - span.start);
  const xOf = (time: number): number => LEFT_MARGIN + pixels * fractionOf(time);
  const rows = [layout.phases, ...layout.lanes].filter((row) => row.length > 0);
  const shapeById = (id: string | undefined): Shape | undefined => rows.flat().find((shape) => shape.id === id);
  const active = useMemo(() => shapeById(activeId), [layout, activeId]);
  useInView(activeId);

  const show = (next: Span): void => setZoom(next.end - next.start < whole.end - whole.start ? next : undefined);
  const zoomBy = (factor: number) => () =>
    show(zoomed(span, whole, factor, active ? clamp(fractionOf(active.start), 0, 1) : 0.5));
  const activate = (shape: Shape | undefined): void => {
    if (!shape) return;
    setActiveId(shape.id);
    const fraction = fractionOf(shape.start);
    if (fraction < 0 || fraction > 1) show(panned(span, whole, fraction - 0.5));
  };
  const goToEvent = (shape: Shape | undefined): void => {
    if (!shape) return;
    setActiveId(shape.id);
    void model.reveal(() => shape.row);
  };
  const open = (shape: Shape | undefined): void => {
    if (!shape?.handoff?.packet) return goToEvent(shape);
    const { packet, from, to, id } = shape.handoff;
    setActiveId(shape.id);
    void model.host.openBlob(packet, `${from} → ${to} (${id.slice(-6)}).json`);
  };
  const activeRow = active ? (layout.lanes[active.lane] ?? layout.phases) : [];
  const along = (by: number) => () => activate(active ? activeRow[activeRow.indexOf(active) + by] : rows[0]?.[0]);
  const across = (by: number) => () => {
    const next = rows[active ? rows.indexOf(activeRow) + by : 0];
    activate(nearestShape(next ?? [], active?.start ?? span.start));
  };

  const onWheel = (event: WheelEvent): void => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    const scroller = plot.current!.closest(".lanes")!;
    const zooms = event.ctrlKey || event.metaKey || scroller.scrollHeight <= scroller.clientHeight;
    if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      show(panned(span, whole, sideways / pixels));
    } else if (zooms) {
      const anchor = (event.clientX - plot.current!.getBoundingClientRect().left - LEFT_MARGIN) / pixels;
      show(zoomed(span, whole, Math.exp(-event.deltaY / 300), clamp(anchor, 0, 1)));
    } else return;
    event.preventDefault();
  };
  const onPointerDown = (press: PointerEvent): void => {
    const pressed = shapeById((press.target as Element).closest(".shape")?.id);
    let dragged = false;
    const pan = ({ clientX }: PointerEvent): void => {
      dragged ||= Math.abs(clientX - press.clientX) > DRAG_THRESHOLD;
      if (dragged) show(panned(span, whole, (press.clientX - clientX) / pixels));
    };
    drag(press, pan, () => (press.shiftKey ? goToEvent : open)(dragged ? undefined : pressed));
  };

  const ticks = ticksOf(span, whole.start, pixels / TICK_PIXELS, timeline.axis);
  const height = layout.laneTops.at(-1) ?? 0;
  const timeAt = (x: number): number => span.start + ((x - LEFT_MARGIN) / pixels) * (span.end - span.start);
  const view = { timeline, layout, span: { start: timeAt(0), end: timeAt(width) }, width, xOf, activeId };
  const until = [layout, span.start, span.end, width, activeId];
  const [hasPhases, hasHandoffs] = [timeline.phases.length > 0, timeline.handoffs.length > 0];
  const hint = `Click a bar or a mark to go to its event${hasHandoffs ? ", or an envelope to open its packet" : ""}.`;

  return (
    <div class="chart">
      <div class="axis">
        <div class="group">
          <IconButton icon="zoom-in" label="Zoom In (+)" onClick={zoomBy(2)} />
          <IconButton icon="zoom-out" label="Zoom Out (-)" disabled={!zoom} onClick={zoomBy(0.5)} />
          <IconButton
            icon="screen-full"
            label="Show the Whole Run (0)"
            disabled={!zoom}
            onClick={() => setZoom(undefined)}
          />
        </div>
        <div class="ticks">
          {ticks.map((offset) => (
            <span
              style={{ left: xOf(whole.start + offset) }}
              title={timeline.axis === "time" ? fullTime(whole.start + offset, model.preferences.time) : undefined}
            >
              {timeline.axis === "time" ? offsetText(offset) : `#${whole.start + offset}`}
            </span>
          ))}
        </div>
      </div>
      <div class="lanes">
        <div class="lane-names">
          {hasPhases && <div class="phase-strip muted">Phase</div>}
          {timeline.lanes.map((lane, index) => (
            <div style={{ height: layout.laneTops[index + 1]! - layout.laneTops[index]! }}>
              {lane.agent !== null && <span class="swatch" style={{ background: agentColour(lane.agent) }} />}
              <ClippedName name={agentName(lane)} />
            </div>
          ))}
        </div>
        <div
          ref={plot}
          role="listbox"
          class="lane-plot"
          tabIndex={0}
          aria-label="Timeline. The arrow keys move among its bars and marks, and Enter goes to the event or opens a handoff's packet."
          aria-activedescendant={active?.id}
          onWheel={onWheel}
          onPointerDown={onPointerDown}
          onKeyDown={onKeys({
            ArrowLeft: along(-1),
            ArrowRight: along(1),
            ArrowUp: across(-1),
            ArrowDown: across(1),
            Home: () => activate((active ? activeRow : rows[0])?.[0]),
            End: () => activate((active ? activeRow : rows[0])?.at(-1)),
            "Shift+ArrowLeft": () => show(panned(span, whole, -PAN_STEP)),
            "Shift+ArrowRight": () => show(panned(span, whole, PAN_STEP)),
            Enter: () => open(active),
            "Shift+Enter": () => goToEvent(active),
            "+": zoomBy(2),
            "=": zoomBy(2),
            "-": zoomBy(0.5),
            "0": () => setZoom(undefined),
          })}
        >
          {hasPhases && <Kept until={until} draw={() => <PhaseStrip {...view} />} />}
          <svg width={width} height={height + BOTTOM_MARGIN} role="group">
            <Kept until={until} draw={() => <PhaseTints {...view} />} />
            <path
              class="rule"
              d={ticks.map((offset) => `M${Math.round(xOf(whole.start + offset)) + 0.5} 0V${height}`).join("")}
            />
            <path
              class="rule"
              d={layout.laneTops
                .slice(1)
                .map((top) => `M0 ${top - 0.5}H${width}`)
                .join("")}
            />
            <Kept until={until} draw={() => <Drawing {...view} />} />
          </svg>
        </div>
      </div>
      <div class={active ? "legend muted describing" : "legend muted"}>
        <span class="clipped">{active?.description ?? `${hint} Ctrl+wheel zooms.`}</span>
        {timeline.truncated && <span class="caution clipped">Only the start of this long run is drawn.</span>}
        <span class="symbols">◆ write ○ read ▲ partial ✕ failure{hasHandoffs && " ✉ handoff"}</span>
      </div>
    </div>
  );
}
