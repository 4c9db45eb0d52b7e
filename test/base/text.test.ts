import { expect, test } from "vitest";
import { countOf, formatBytes, formatDuration } from "../../src/base/quantities.js";
import { visibleJson, visibleLines, visibleText } from "../../src/base/visible-text.js";

test("terminal escapes, line breaks and direction overrides are spelt out", () => {
  expect(visibleText("a\u001b[31m\nb\u202e\u009b résumé")).toBe("a\\u001b[31m\\nb\\u202e\\u009b résumé");
});

test("a body of text keeps its lines and tabs, and JSON keeps its value", () => {
  expect(visibleLines("a\r\n\tb\rc\u001b\n")).toBe("a\n\tb\\rc\\u001b\n");
  const value = { "\u202e": "\\\u009b\u001b\u2028é" };
  const json = visibleJson(JSON.stringify(value, null, "\t"));
  expect(json).toMatch(/^[\n\t -~é]*$/);
  expect(JSON.parse(json)).toEqual(value);
});

test("quantities take the largest unit that fits", () => {
  expect([0, 812, 1400, 230e6].map(formatBytes)).toEqual(["0 B", "812 B", "1.4 KB", "230 MB"]);
  expect([-5, 40, 2500, 720e3, 3 * 3600e3].map(formatDuration)).toEqual(["0 ms", "40 ms", "2.5 s", "12 min", "3 h"]);
  expect([formatBytes(999_600), ...[999.6, 59_900, 86_000e3].map(formatDuration)].join()).toBe("1 MB,1 s,1 min,1 d");
  expect([countOf(1, "agent"), countOf(1200, "agent")]).toEqual(["1 agent", "1,200 agents"]);
});
