import type { JSX } from "preact";
import { drag } from "../controls/drag.js";
import type { RowFeed } from "./row-feed.js";
import { lastTop, thumbOf, topAtThumb } from "./viewport.js";

/** Drawn by hand, because the browser's own needs an element as tall as all the rows. */
export function Scrollbar({ feed, track }: { feed: RowFeed; track: number }): JSX.Element | null {
  if (lastTop(feed.viewport) === 0) return null;
  const { offset, length } = thumbOf(feed.viewport, track);

  const onPointerDown = (press: PointerEvent): void => {
    const trackTop = (press.currentTarget as Element).getBoundingClientRect().top;
    const onThumb = press.target !== press.currentTarget;
    const grip = onThumb ? press.clientY - trackTop - offset : length / 2;
    const move = ({ clientY }: PointerEvent): void =>
      feed.scrollTo(topAtThumb(clientY - trackTop - grip, feed.viewport, track));
    // A pixel can be thousands of rows, so taking hold of the thumb must not move it.
    if (!onThumb) move(press);
    drag(press, (event) => (onThumb && event.clientY === press.clientY ? undefined : move(event)));
  };

  return (
    <div class="scrollbar" aria-hidden="true" onPointerDown={onPointerDown}>
      <div class="thumb" style={{ top: offset, height: length }} />
    </div>
  );
}
