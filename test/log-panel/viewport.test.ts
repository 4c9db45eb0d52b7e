import fc from "fast-check";
import { expect, test } from "vitest";
import {
  lastTop,
  thumbOf,
  topAtThumb,
  topShowing,
  visibleRange,
  windowFor,
} from "../../src/webview/log/rows/viewport.js";

const viewports = fc
  .record({
    total: fc.integer({ min: 100, max: 1e9 }),
    pixels: fc.integer({ min: 40, max: 1900 }),
    part: fc.double({ min: 0, max: 1, noNaN: true }),
  })
  .map(({ total, pixels, part }) => ({ total, size: pixels / 20, top: part * (total - pixels / 20), pixels }));

test("the ends of the track are exactly the first and the last row", () => {
  fc.assert(
    fc.property(viewports, (viewport) => {
      const { pixels, total } = viewport;
      const travel = pixels - thumbOf(viewport, pixels).length;
      expect(topAtThumb(0, viewport, pixels)).toBe(0);
      expect(visibleRange({ ...viewport, top: topAtThumb(travel, viewport, pixels) }).end).toBe(total);
      expect(thumbOf({ ...viewport, top: lastTop(viewport) }, pixels).offset).toBeCloseTo(travel);
    }),
  );
});

test("the thumb stays under the pointer", () => {
  const viewport = { top: 0, size: 9, total: 10_000_000 };
  for (let offset = 0; offset <= 156; offset++) {
    expect(thumbOf({ ...viewport, top: topAtThumb(offset, viewport, 180) }, 180).offset).toBeCloseTo(offset);
  }
});

test("the window that is fetched holds the rows in view, and little more", () => {
  fc.assert(
    fc.property(viewports, (viewport) => {
      const { from, count } = windowFor(viewport, false) as { from: number; count: number };
      const { first, end } = visibleRange(viewport);
      expect([from <= first, from + count >= end, count <= end - first + 120]).toEqual([true, true, true]);
    }),
  );
});

test.each([
  [9_000_005, 9_000_000],
  [8_999_999, 8_999_999],
  [9_000_010, 9_000_000.5],
])("row %d comes into view with the least scrolling", (position, top) => {
  expect(topShowing(position, { top: 9_000_000, size: 10.5, total: 10_000_000 })).toBe(top);
});
