import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf } from "../../../base/quantities.js";
import type { Histogram } from "../../../log/log-types.js";
import { withTimeRange } from "../../../log/query/edit-query.js";
import { IconButton } from "../../kit/icon.js";
import { onKeys } from "../../kit/keys.js";
import { roughTime } from "../../kit/time-text.js";
import { useSize } from "../../kit/use-size.js";
import { clamp } from "../clamp.js";
import { drag } from "../controls/drag.js";
import { Kept } from "../controls/kept.js";
import { useLive } from "../controls/use-live.js";
import { focusContent } from "../focus.js";
import type { LogModel } from "../log-model.js";

const BAR_PIXELS = 7;
const PAGE_BARS = 10;

/** Buckets from `anchor` to `head`, either way round. It keeps its histogram, so that live bars do not move under it. */
interface Brush {
  anchor: number;
  head: number;
  of: Histogram;
  byKey?: boolean;
}

export function HistogramStrip({ model }: { model: LogModel }): JSX.Element {
  const [strip, { width }] = useSize();
  const buckets = clamp(Math.round(width / BAR_PIXELS / 20) * 20, 20, 200);
  const live = useLive(() => model.host.histogram(buckets), buckets, model.feed.overview);
  const [brush, setBrush] = useState<Brush>();
  const histogram = brush?.of ?? live;
  const unbounded = withTimeRange(model.query, null, null);
  const bounded = unbounded !== model.query.trim();
  // The strip keeps its room unless the log has no times or no events, or the rows would jump whenever bars come and go.
  const { overview } = model.feed;
  const isTimeless = overview?.fields.time.taken.length === 0 && (overview.rows > 0 || overview.indexing === null);
  if (!histogram?.counts.length) return <div ref={strip} class={isTimeless ? "" : "histogram"} />;

  const { start, bucketMs, counts, failures } = histogram;
  const timeOf = (bucket: number): string => roughTime(start + bucket * bucketMs, model.preferences.time, bucketMs);
  const [low, high] = brush ? ordered(brush) : [0, counts.length];
  const sum = (values: number[]): number => values.slice(low, high).reduce((total, value) => total + value, 0);
  const reading = `${countOf(sum(counts), "event")}, ${countOf(sum(failures), "failure")}`;

  const narrow = (chosen: Brush): void => {
    const [from, to] = ordered(chosen);
    setBrush(undefined);
    model.setQuery(withTimeRange(model.query, start + from * bucketMs, start + to * bucketMs));
  };
  const bucketAt = ({ clientX, currentTarget }: PointerEvent): number => {
    const box = (currentTarget as Element).getBoundingClientRect();
    return clamp(Math.floor(((clientX - box.left) / box.width) * counts.length), 0, counts.length - 1);
  };
  const onPointerDown = (press: PointerEvent): void => {
    const anchor = bucketAt(press);
    const brushTo = (event: PointerEvent): Brush => ({ anchor, head: bucketAt(event), of: histogram });
    drag(
      press,
      (event) => setBrush(brushTo(event)),
      (event) => narrow(brushTo(event)),
    );
  };
  const onHover = (event: PointerEvent): void => {
    if (event.buttons === 0) setBrush({ anchor: bucketAt(event), head: bucketAt(event), of: histogram });
  };
  const step = (by: number, extend: boolean) => () => {
    const head = clamp((brush?.head ?? (by > 0 ? -1 : counts.length)) + by, 0, counts.length - 1);
    setBrush({ anchor: extend ? (brush?.anchor ?? head) : head, head, of: histogram, byKey: true });
  };
  const moves = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageUp: -PAGE_BARS,
    PageDown: PAGE_BARS,
    Home: -Infinity,
    End: Infinity,
  };
  const moveKeys = Object.entries(moves).flatMap(([key, by]) => [
    [key, step(by, false)] as const,
    [`Shift+${key}`, step(by, true)] as const,
  ]);

  return (
    <div class="histogram" ref={strip}>
      <span class="edge">{timeOf(low)}</span>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label="Events over time. Choose a range with the arrow keys and Shift, and narrow to it with Enter."
        aria-valuemin={0}
        aria-valuemax={counts.length - 1}
        aria-valuenow={brush?.head ?? 0}
        aria-valuetext={`${timeOf(low)} to ${timeOf(high)}: ${reading}`}
        onPointerDown={onPointerDown}
        onPointerMove={onHover}
        onPointerLeave={() => setBrush(undefined)}
        onBlur={() => setBrush(undefined)}
        onKeyDown={onKeys({
          ...Object.fromEntries(moveKeys),
          Escape: focusContent,
          Enter: brush && (() => narrow(brush)),
          Backspace: () => model.setQuery(unbounded),
        })}
      >
        <Kept until={[histogram]} draw={() => <Bars histogram={histogram} />} />
        {brush && (
          <div
            class="brush"
            style={{ left: `${(100 * low) / counts.length}%`, width: `${(100 * (high - low)) / counts.length}%` }}
          >
            <span class={low > counts.length / 2 ? "reading leftward" : "reading"}>
              {reading}. {brush.byKey ? "Shift extends, and Enter narrows." : "Drag to narrow."}
            </span>
          </div>
        )}
      </div>
      <span class="edge">{timeOf(high)}</span>
      {bounded && <IconButton icon="zoom-out" label="Show All Times" onClick={() => model.setQuery(unbounded)} />}
    </div>
  );
}

function ordered({ anchor, head }: Brush): [low: number, high: number] {
  return [Math.min(anchor, head), Math.max(anchor, head) + 1];
}

function Bars({ histogram: { counts, failures } }: { histogram: Histogram }): JSX.Element {
  const most = Math.max(...counts);
  return (
    <>
      {counts.map((count, bucket) => (
        <div class={failures[bucket] ? "bucket failed" : "bucket"}>
          {count > 0 && (
            <div
              class="bar"
              style={{ height: `${(100 * count) / most}%`, "--failed": `${(100 * (failures[bucket] ?? 0)) / count}%` }}
            />
          )}
        </div>
      ))}
    </>
  );
}
