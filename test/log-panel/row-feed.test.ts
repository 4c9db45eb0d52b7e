import { expect, test } from "vitest";
import { RowFeed } from "../../src/webview/log/rows/row-feed.js";
import { visibleRange } from "../../src/webview/log/rows/viewport.js";

/** A feed on a log whose matches are numbers, which the test changes between frames. */
function feedOn(matches: number[], following = true) {
  const log = { matches, generation: 0, query: "", indexed: undefined as number | undefined };
  let window: any;
  const host = {
    setWindow: (wanted: unknown) => (window = wanted),
    positionOf: async ({ offset }: any) => (log.matches.includes(offset) ? log.matches.indexOf(offset) : null),
  };
  const feed = new RowFeed(host, following, []);
  feed.resize(5);

  const frame = (): any => {
    const { generation, query, indexed } = log;
    const count = indexed ?? log.matches.length;
    const numbers =
      window.from === "end"
        ? log.matches.slice(-window.count)
        : log.matches.slice(0, count).slice(window.from, window.from + window.count);
    const from = window.from === "end" ? count - numbers.length : window.from;
    return {
      overview: {
        generation,
        query,
        rows: count,
        matches: count,
        indexing: indexed === undefined ? null : 0.5,
        searching: null,
      },
      page: { generation, from, matches: count, rows: numbers.map((offset) => ({ file: "log", offset })) },
      provisional: indexed !== undefined && window.from === "end",
    };
  };
  const paint = async () => {
    // The second frame answers what the first made the feed ask.
    for (let round = 0; round < 2; round++) {
      feed.accept(frame());
      await new Promise(setImmediate);
    }
  };
  const shown = () => {
    const { first, end } = visibleRange(feed.viewport);
    return Array.from({ length: end - first }, (_, index) => feed.rowAt(first + index)?.offset);
  };
  return { feed, log, frame, paint, shown };
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

test("scrolling up pauses, counts what comes after, and reaching the end follows again", async () => {
  const { feed, log, paint, shown } = feedOn(upTo(500));
  await paint();
  feed.scrollTo(feed.viewport.top - 2);
  log.matches = upTo(520);
  await paint();
  expect([shown(), feed.newRows]).toEqual([[493, 494, 495, 496, 497], 20]);
  feed.scrollTo(Infinity);
  log.matches = upTo(521);
  await paint();
  expect([shown(), feed.newRows]).toEqual([[516, 517, 518, 519, 520], 0]);
});

test("a backlog is not counted as new", async () => {
  const { feed, log, paint } = feedOn(upTo(1000), false);
  log.indexed = 100;
  await paint();
  log.indexed = undefined;
  await paint();
  expect(feed.newRows).toBe(0);
});

test("rows from the end of a log that is being indexed stay put, and then get their true positions", async () => {
  const { feed, log, paint, shown } = feedOn(upTo(10_000));
  log.indexed = 1000;
  await paint();
  feed.scrollTo(feed.viewport.top - 3);
  feed.select(feed.viewport.top + 1);
  log.indexed = 5000;
  await paint();
  expect(shown()).toEqual([9992, 9993, 9994, 9995, 9996]);
  log.indexed = undefined;
  await paint();
  expect([shown(), feed.viewport.top, feed.selectedPosition]).toEqual([[9992, 9993, 9994, 9995, 9996], 9992, 9993]);
});

test("scrolling back past those rows waits for the index, and never lands in the middle of the log", async () => {
  const { feed, log, paint, shown } = feedOn(upTo(10_000));
  log.indexed = 1000;
  await paint();
  feed.scrollBy(-300);
  await paint();
  expect(shown()).toEqual([9983, 9984, 9985, 9986, 9987]);
});

test("a page that was on its way when the person paused does not blank the view", async () => {
  const { feed, log, frame, paint, shown } = feedOn(upTo(500));
  await paint();
  log.matches = upTo(5000);
  const late = frame();
  feed.setFollowing(false);
  feed.accept(late);
  expect(shown()).toEqual([495, 496, 497, 498, 499]);
});

test("a new query keeps the selected row in view if it matches, and drops it if not", async () => {
  const { feed, log, paint, shown } = feedOn(upTo(1000));
  await paint();
  feed.jumpTo(600);
  await paint();
  Object.assign(log, { generation: 1, query: "even", matches: upTo(1000).filter((n) => n % 2 === 0) });
  await paint();
  expect([shown(), feed.selectedPosition]).toEqual([[596, 598, 600, 602, 604], 300]);
  Object.assign(log, { generation: 2, query: "few", matches: [1, 2] });
  await paint();
  expect([shown(), feed.selectedRow]).toEqual([[1, 2], undefined]);
});
