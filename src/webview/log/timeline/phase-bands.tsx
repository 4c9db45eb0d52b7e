import type { JSX } from "preact";
import { visibleText } from "../../../base/visible-text.js";
import { agentColour } from "../../kit/agent-colour.js";
import { clamp } from "../clamp.js";
import type { DrawingProps } from "./drawing.js";
import { onePerSpot, type Shape } from "./shapes.js";

const MIN_BAND_PIXELS = 3;
const MIN_LABEL_PIXELS = 20;

interface Band {
  shape: Shape;
  name: string;
  x: number;
  width: number;
}

/** Those in sight, and at most one for each few pixels. The last reaches the edge, since it lasts. */
export function bandsOf({ layout: { phases }, width, xOf, activeId }: Omit<DrawingProps, "timeline" | "span">): Band[] {
  const bands = phases.flatMap((shape): Band | [] => {
    const [left, right] = [xOf(shape.start), shape === phases.at(-1) ? width : xOf(shape.end)];
    if (right < 0 || left > width) return [];
    const x = Math.max(0, left);
    return { shape, name: shape.phase!.name, x, width: clamp(right - x, MIN_BAND_PIXELS, width) };
  });
  return onePerSpot(bands, ({ shape: { id }, x }) => (id === activeId ? id : `${Math.round(x / MIN_BAND_PIXELS)}`));
}

/** The labelled bands, which stay in sight while the lanes scroll. */
export function PhaseStrip(props: DrawingProps): JSX.Element {
  return (
    <div class="phase-strip" role="group" aria-label="Phases">
      {bandsOf(props).map(({ shape: { id, description }, name, x, width }) => (
        <div
          key={id}
          id={id}
          role="option"
          class="shape phase clipped"
          style={{ left: x, width, "--phase": agentColour(name) }}
          title={description}
          aria-label={description}
          aria-selected={id === props.activeId}
        >
          {width >= MIN_LABEL_PIXELS && visibleText(name)}
        </div>
      ))}
    </div>
  );
}

/** The same bands, behind the lanes. */
export function PhaseTints(props: DrawingProps): JSX.Element {
  return (
    <g class="phase-tints" aria-hidden="true">
      {bandsOf(props).map(({ name, x, width }) => (
        <rect x={x} width={width} height="100%" style={{ fill: agentColour(name) }} />
      ))}
    </g>
  );
}
