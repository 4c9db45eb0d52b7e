import { afterEach, expect, test, vi } from "vitest";
import { clockOf, roughTime, timeAgo, timeFrom } from "../../src/webview/kit/time-text.js";
import { offsetText, panned, ticksOf, zoomed } from "../../src/webview/log/timeline/time-scale.js";

const TIME = Date.parse("2026-03-01T03:00:01.250Z");
afterEach(() => void vi.unstubAllEnvs());

test("local time follows the zone, across midnight and into summer time", () => {
  vi.stubEnv("TZ", "America/New_York");
  expect(clockOf(TIME, "local")).toEqual({ date: "2026-02-28", clock: "22:00:01.250" });
  expect(clockOf(Date.parse("2026-07-01T03:00:00Z"), "local").clock).toBe("23:00:00.000");
  expect(clockOf(TIME, "utc")).toEqual({ date: "2026-03-01", clock: "03:00:01.250" });
});

test("a time is as exact as the step between its neighbours", () => {
  expect([1, 1000, 60_000, 86_400_000].map((step) => roughTime(TIME, "utc", step))).toEqual([
    "03-01 03:00:01.250",
    "03-01 03:00:01",
    "03-01 03:00",
    "2026-03-01",
  ]);
});

test("relative times go both ways", () => {
  expect([timeAgo(0, 180_000), timeAgo(2000, 0), timeAgo(0, 400)]).toEqual(["3 min ago", "in 2 s", "just now"]);
  expect([timeFrom(1250, 0), timeFrom(0, 7_200_000)]).toEqual(["+1.250 s", "−2 h"]);
});

test("zooming keeps the time under the pointer, and never leaves the run", () => {
  const whole = { start: 0, end: 1000 };
  expect(zoomed(whole, whole, 4, 0.8)).toEqual({ start: 600, end: 850 });
  expect(zoomed({ start: 600, end: 850 }, whole, 0.01, 0)).toEqual(whole);
  expect(panned({ start: 600, end: 850 }, whole, 5)).toEqual({ start: 750, end: 1000 });
});

test.each([
  [2, ["0", "1 ms", "2 ms"]],
  [1700, ["0", "500 ms", "1 s", "1.5 s"]],
  [100_000, ["0", "30 s", "1 min", "1 min 30 s"]],
  [6 * 86_400_000, ["0", "2 d", "4 d", "6 d"]],
])("a run of %d ms has round ticks", (end, ticks) => {
  expect(ticksOf({ start: TIME, end: TIME + end }, TIME, 4, "time").map(offsetText)).toEqual(ticks);
});
