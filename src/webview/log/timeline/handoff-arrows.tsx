import type { JSX } from "preact";
import { visibleText } from "../../../base/visible-text.js";
import type { TimelineHandoff, TimelinePoint } from "../../../log/timeline-types.js";
import { type Layout, onePerSpot, OUTCOME_WORDS, type Place, type Shape } from "./shapes.js";
import type { Span } from "./time-scale.js";

const MAX_HANDOFFS = 400;
/** With more, envelopes and words would hide the lanes. */
const MAX_LABELLED = 40;
/** From a track's centre to just outside its bar. */
const CLEAR = 7;
const STUB = { length: 32, drop: 11 };
const CHARACTER_PIXELS = 5.5;
const ENVELOPE = "M-6 -4h12v8h-12ZM6 -4 0 1 -6 -4";

export interface HandoffArrowsProps {
  layout: Layout;
  span: Span;
  width: number;
  place: (point: TimelinePoint) => Place;
  activeId: string | undefined;
}

/** Those that cross the span, one for each spot. If they are too many, the chosen one and the unusual ones are kept. */
export function handoffsInSight({ layout, span, place, activeId }: HandoffArrowsProps): Shape[] {
  const crossing = layout.lanes.flat().filter(({ handoff, start }) => {
    const sent = handoff?.send?.time ?? start;
    return handoff && Math.max(sent, start) >= span.start && Math.min(sent, start) <= span.end;
  });
  const spotOf = (point: TimelinePoint | null): string =>
    point ? `${point.lane} ${point.track} ${Math.round(place(point).x / 8)}` : "";
  const rank = ({ id, handoff }: Shape): number => (id === activeId ? 2 : Number(labelOf(handoff!) !== ""));
  return onePerSpot(crossing, (shape) => {
    const { send, receipt } = shape.handoff!;
    return [spotOf(send), spotOf(receipt), rank(shape)].join();
  })
    .sort((a, b) => rank(a) - rank(b))
    .slice(-MAX_HANDOFFS);
}

export function HandoffArrows(props: HandoffArrowsProps): JSX.Element {
  const { width, place, activeId } = props;
  const shapes = handoffsInSight(props);
  return (
    <g>
      {shapes.map(({ id, description, handoff }) => {
        const { send, receipt, outcome, delivery } = handoff!;
        const { path, tip, heading, middle, beside } = courseOf(send && place(send), receipt && place(receipt));
        const isLabelled = shapes.length <= MAX_LABELLED || id === activeId;
        const label = isLabelled ? labelOf(handoff!) : "";
        const fitsRight = beside.right + label.length * CHARACTER_PIXELS < width;
        return (
          <g
            key={id}
            id={id}
            role="option"
            class={`shape handoff ${outcome} ${delivery > 1 ? "again" : ""} ${isLabelled ? "" : "faint"}`}
            aria-selected={id === activeId}
          >
            <title>{description}</title>
            <path class="reach" d={path} />
            <path class="course" d={path} />
            <path class="head" d="M0 0-7 -4V4Z" transform={`translate(${tip.x} ${tip.y}) rotate(${heading})`} />
            {isLabelled && <path class="envelope" d={ENVELOPE} transform={`translate(${middle.x} ${middle.y})`} />}
            {label && (
              <text
                x={fitsRight ? beside.right : beside.left}
                y={middle.y + 4}
                text-anchor={fitsRight ? "start" : "end"}
              >
                {label}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}

/** Nothing for one that went as it should. */
function labelOf({ from, to, send, receipt, delivery, outcome }: TimelineHandoff): string {
  const parts = [
    !send && `from ${from}`,
    !receipt && `to ${to}`,
    delivery > 1 && `delivery ${delivery}`,
    outcome !== "taken" && outcome !== "completed" && OUTCOME_WORDS[outcome],
  ];
  return visibleText(parts.filter(Boolean).join(", "));
}

interface Course {
  path: string;
  tip: Place;
  /** In degrees. */
  heading: number;
  middle: Place;
  /** Where a label begins, or else ends. */
  beside: { left: number; right: number };
}

/** Straight, where the arrows of reads are curved. With one end, or both on one track, it runs below the bar. */
function courseOf(from: Place | null, to: Place | null): Course {
  if (from && to && from.y !== to.y) {
    const clear = Math.sign(to.y - from.y) * CLEAR;
    const [tail, tip] = [
      { x: from.x, y: from.y + clear },
      { x: to.x, y: to.y - clear },
    ];
    const middle = { x: (tail.x + tip.x) / 2, y: (tail.y + tip.y) / 2 };
    const heading = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
    const beside = { left: middle.x - 10, right: middle.x + 10 };
    return { path: `M${tail.x} ${tail.y} ${tip.x} ${tip.y}`, tip, heading, middle, beside };
  }
  const { x, y } = (from ?? to)!;
  const [below, far] = [y + STUB.drop, from && to ? to.x : x + STUB.length];
  const middle = { x: (x + far) / 2, y: below };
  const beside = { left: x - 6, right: Math.max(far, middle.x + 6) + 4 };
  const path = `M${x} ${y}V${below}H${far}${from && to ? `V${y}` : ""}`;
  return { path, tip: to ?? { x: far, y: below }, heading: to ? -90 : 0, middle, beside };
}
