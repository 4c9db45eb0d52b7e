import type { JSX } from "preact";
import { formatDuration } from "../../../base/quantities.js";
import { visibleText } from "../../../base/visible-text.js";
import type { Timeline, TimelineArrow, TimelinePoint } from "../../../log/timeline-types.js";
import { agentColour } from "../../kit/agent-colour.js";
import { clamp } from "../clamp.js";
import { HandoffArrows } from "./handoff-arrows.js";
import {
  agentName,
  isOpenEnded,
  type Layout,
  onePerSpot,
  type Place,
  type Shape,
  STANDING_WORDS,
  trackCentre,
} from "./shapes.js";
import type { Span } from "./time-scale.js";

const BAR_HEIGHT = 14;
const MAX_ARROWS = 400;
const CAPTION_PIXELS = 80;
const MARK_PATHS = {
  write: "M0 -5 5 0 0 5 -5 0Z",
  read: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
  partial: "M0 -5.5 5.5 4.5H-5.5Z",
  failure: "M-4 -4 4 4M4 -4 -4 4",
};

export interface DrawingProps {
  timeline: Timeline;
  layout: Layout;
  span: Span;
  width: number;
  /** A time's place in pixels. */
  xOf: (time: number) => number;
  activeId: string | undefined;
}

/** The bars, marks and arrows that lie in the span. */
export function Drawing({ timeline, layout, span, width, xOf, activeId }: DrawingProps): JSX.Element {
  const reaches = (start: number, end: number): boolean => end >= span.start && start <= span.end;
  const spot = (time: number, pixels: number): number => Math.round(xOf(time) / pixels);
  const shapes = onePerSpot(
    layout.lanes
      .flat()
      .filter(
        ({ start, end, standing, handoff }) => !handoff && reaches(start, isOpenEnded(standing) ? Infinity : end),
      ),
    ({ id, y, start, end, standing, mark }) =>
      id === activeId ? id : [y, spot(start, 4), spot(end, 4), standing, mark?.kind, mark?.status].join(),
  );
  const arrows = onePerSpot(
    timeline.arrows.filter(({ write, read }) => reaches(write.time, read.time)),
    ({ write, read, status }) => [write.lane, read.lane, spot(write.time, 8), spot(read.time, 8), status].join(),
  );
  const drawn = arrows.toSorted((a, b) => Number(isSuspect(a.status)) - Number(isSuspect(b.status))).slice(-MAX_ARROWS);
  // Far outside the picture, coordinates lose their precision.
  const near = (time: number): number => clamp(xOf(time), -1e4, width + 1e4);
  const place = ({ lane, track, time }: TimelinePoint): Place => ({
    x: near(time),
    y: trackCentre(layout.laneTops[lane] ?? 0, track),
  });

  const bars = shapes.filter(({ standing }) => standing).sort((a, b) => a.y - b.y || a.start - b.start);
  const crowded = new Set(
    bars.filter(
      ({ y, end }, index) => bars[index + 1]?.y === y && xOf(bars[index + 1]!.start) - xOf(end) < CAPTION_PIXELS,
    ),
  );

  const draw = (shape: Shape): JSX.Element => {
    const { id, standing, mark, y, lane } = shape;
    const { agent = null } = timeline.lanes[lane] ?? {};
    return (
      <g
        key={id}
        id={id}
        role="option"
        class={standing ? `shape bar ${standing}` : `shape ${mark?.kind} ${isSuspect(mark?.status) ? "suspect" : ""}`}
        style={{ "--agent": agent === null ? "var(--vscode-descriptionForeground)" : agentColour(agent) }}
        transform={`translate(${near(shape.start)} ${y})`}
        aria-selected={id === activeId}
      >
        <title>{shape.description}</title>
        {standing && (
          <Bar
            shape={shape}
            length={near(shape.end) - near(shape.start)}
            room={width - near(shape.end)}
            caption={crowded.has(shape) ? "none" : timeline.axis === "time" ? "timed" : "untimed"}
          />
        )}
        {mark && <circle class="target" r={7} />}
        {mark && <path d={MARK_PATHS[mark.kind !== "failure" && isSuspect(mark.status) ? "partial" : mark.kind]} />}
      </g>
    );
  };

  return (
    <g class={shapes.length + drawn.length > width / 3 ? "dense" : undefined}>
      {bars.map(draw)}
      <g aria-hidden="true">
        {drawn.map((arrow) => (
          <Arrow
            from={place(arrow.write)}
            to={place(arrow.read)}
            arrow={arrow}
            timeline={timeline}
            labelled={drawn.length < 40}
          />
        ))}
      </g>
      <HandoffArrows {...{ layout, span, width, place, activeId }} />
      {shapes.filter(({ mark }) => mark).map(draw)}
    </g>
  );
}

function isSuspect(status: string | null | undefined): boolean {
  return status?.toLowerCase() === "partial";
}

interface BarProps {
  shape: Shape;
  length: number;
  /** Pixels from its end to the edge. */
  room: number;
  /** There is none where it would run into the next bar. */
  caption: "timed" | "untimed" | "none";
}

function Bar({ shape: { standing = "unknown", start, end }, length, room, caption }: BarProps): JSX.Element {
  const drawn = Math.max(3, length);
  const open = isOpenEnded(standing);
  // The cross stands clear of the bar's end, where the marks of an agent's last writes would cover it.
  const crossAt = drawn + 12;
  const words = [
    open || standing === "failed" ? STANDING_WORDS[standing] : "",
    caption === "timed" && !open ? formatDuration(end - start) : "",
  ];
  return (
    <>
      <rect y={-BAR_HEIGHT / 2} width={drawn} height={BAR_HEIGHT} rx={2} />
      {open && <line class="open-end" x1={drawn} x2={drawn + room} />}
      {standing === "failed" && <path class="cross" d={MARK_PATHS.failure} transform={`translate(${crossAt})`} />}
      {caption !== "none" && (
        <text x={(standing === "failed" ? crossAt : drawn) + 9} y={open ? -3 : 4}>
          {words.filter(Boolean).join(", ")}
        </text>
      )}
    </>
  );
}

interface ArrowProps {
  from: Place;
  to: Place;
  arrow: TimelineArrow;
  timeline: Timeline;
  labelled: boolean;
}

function Arrow({ from, to, arrow: { file, status, write, read }, timeline, labelled }: ArrowProps): JSX.Element {
  // It leaves and arrives upright, so that it does not lie along a bar. Within one track it arches over.
  const down = to.y >= from.y ? 1 : -1;
  const [startY, endY] = [from.y + (to.y === from.y ? -6 : 6 * down), to.y - 6 * down];
  const bendY = to.y === from.y ? from.y - 16 : (from.y + to.y) / 2;
  const suspect = isSuspect(status);
  const [writer, reader] = [write, read].map(({ lane }) => agentName(timeline.lanes[lane]!));
  return (
    <g class={suspect ? "arrow suspect" : "arrow"}>
      <title>{`${reader} read ${visibleText(file)}, which ${writer} wrote${suspect ? " as partial" : ""}`}</title>
      <path d={`M${from.x} ${startY}C${from.x} ${bendY} ${to.x} ${bendY} ${to.x} ${endY}`} />
      <path class="head" d={`M${to.x} ${endY + 2 * down}l-3 ${-5 * down}h6Z`} />
      {suspect && labelled && (
        <text x={to.x + 7} y={endY - 4 * down}>
          partial {visibleText(file.split("/").at(-1) ?? file)}
        </text>
      )}
    </g>
  );
}
