// Scrolling is counted in rows, never in an element's pixels, which browsers cap at about 1.5 million rows.
import type { RowWindow } from "../../../log/log-types.js";
import { clamp } from "../clamp.js";

export const ROW_HEIGHT = 20;
const MIN_THUMB = 24;
/** Rows fetched beyond each edge, so that a turn of the wheel finds them there. */
const MARGIN = 24;
/** Fewer, since they are sent anew with every append and every query. */
const FOLLOWING_MARGIN = 12;

/** `top` and `size` are in rows, and may be fractions. */
export interface Viewport {
  top: number;
  size: number;
  total: number;
}

export function lastTop({ size, total }: Omit<Viewport, "top">): number {
  return Math.max(0, total - size);
}

/** The positions that are at least partly in view, from `first` up to `end`. */
export function visibleRange({ top, size, total }: Viewport): { first: number; end: number } {
  return { first: Math.floor(top), end: Math.min(total, Math.ceil(top + size)) };
}

/** The least scrolling that brings a row wholly into view. */
export function topShowing(position: number, { top, size }: Viewport): number {
  return Math.min(position, Math.max(top, position + 1 - size));
}

/** The scrollbar's thumb on a track of this many pixels. */
export function thumbOf(viewport: Viewport, track: number): { offset: number; length: number } {
  const length = clamp((track * viewport.size) / viewport.total, Math.min(MIN_THUMB, track / 2), track);
  return { offset: ((track - length) * viewport.top) / (lastTop(viewport) || 1), length };
}

/** The inverse of `thumbOf`. Either end of the track is exactly that end of the rows. */
export function topAtThumb(offset: number, viewport: Viewport, track: number): number {
  const travel = track - thumbOf(viewport, track).length;
  if (offset >= travel) return lastTop(viewport);
  return Math.floor(Math.max(0, offset / travel) * lastTop(viewport));
}

/** It moves in steps, so that scrolling by a row does not fetch a page. */
export function windowFor({ top, size }: Viewport, following: boolean): Omit<RowWindow, "pinned"> {
  if (following) return { from: "end", count: Math.ceil(size) + FOLLOWING_MARGIN };
  return { from: Math.max(0, Math.floor(top / MARGIN) - 1) * MARGIN, count: Math.ceil(size) + 3 * MARGIN };
}
