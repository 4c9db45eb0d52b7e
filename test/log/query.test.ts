import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutValue, withTimeRange, withValue } from "../../src/log/query/edit-query.js";
import { entryMatcher } from "../../src/log/query/match-entry.js";
import { parseQuery } from "../../src/log/query/parse-query.js";
import { entriesIn, event, lines, openReader, T0 } from "./reading.js";

const LOG = lines(
  event(0, "writer", "started", { note: "Rate Limited" }, { run_id: "night-1" }),
  event(60, "writer", "state_read", { file: "results/a.json", tokens: { in: 500 } }, { run_id: "night-2" }),
  event(120, "Lead Agent", "failed", { tokens: { in: 501 }, tags: ["x", "slow"], said: 'a "b"' }),
  String.raw`{"agent":"py","type":"completed","data":{"text":"Caf\u00c9 \u7ea2","path":"a\/b","id":9007199254740993}}`,
  "torn rate",
  { agent: "js", type: "note", text: "café 红 İş VALİ", ok: false, min: 0, in: 7, sizes: [1, 9], n: "12" },
);

test("queries match these lines, in the index and without it", async () => {
  const cases: Record<string, number[]> = {
    "": [1, 2, 3, 4, 5, 6],
    "agent:writer": [1, 2],
    "AGENT:WRITER type:started": [1],
    'agent:"Lead Agent",py': [3, 4],
    "type:failed,completed": [3, 4],
    "run:night-*": [1, 2],
    'run:"night-*"': [],
    "-run:*": [4, 5, 6],
    "-type:state_read agent:w*r": [1],
    "payload.tokens.in>500": [3],
    "payload.tokens.in<=500": [2],
    "-payload.tokens.in>500": [1, 2, 4, 5, 6],
    "payload.tokens.in:5e2": [2],
    "payload.in:7": [6],
    "payload.in:5*": [],
    "payload.sizes>8": [6],
    "payload.n>11": [6],
    "payload.tokens:*": [2, 3],
    "payload.tags:slow": [3],
    "payload.ok:false": [6],
    "payload.file:results/*": [2],
    "payload.id>9007199254740992": [4],
    "after:2026-03-01T03:01Z": [2, 3],
    "before:2026-03-01T04:01+01:00": [1],
    "-after:2026-03-01": [4, 5, 6],
    "is:failure": [3, 6],
    "is:unreadable": [5],
    RATE: [1, 5],
    '"rate limited"': [1],
    "-rate": [2, 3, 4, 6],
    CAFÉ: [4, 6],
    红: [4, 6],
    İş: [6],
    VALİ: [6],
    "a/b": [4],
    '"a \\"b\\""': [3],
  };
  const { reader } = await openReader({ "events.jsonl": LOG });
  const entries = await entriesIn(LOG);
  for (const [query, expected] of Object.entries(cases)) {
    expect(await reader.setQuery(query), query).toEqual([]);
    await reader.settled();
    const indexed = (await reader.page(0, 10)).rows.map(({ line }) => line);
    const plain = entries.filter(entryMatcher(parseQuery(query).terms)).map(({ line }) => line);
    expect({ query, indexed, plain }).toEqual({ query, indexed: expected, plain: expected });
  }
});

test("a record that Docker wrapped in a string is searched by its fields", async () => {
  const wrapped = [5, 900].map((n) => ({ log: `${JSON.stringify(event(n, "a", "used", { n }))}\n`, stream: "stdout" }));
  const { reader } = await openReader({ "events.jsonl": lines(...wrapped) });
  await reader.setQuery("agent:a payload.n>500");
  await reader.settled();
  expect((await reader.page(0, 10)).rows).toMatchObject([{ line: 2, type: "used", summary: "n=900" }]);
});

test.each([
  ["type:a agnet:writer", "agnet", "Did you mean agent?"],
  ["tokens>5", "tokens", "write payload.tokens"],
  ["agent: writer", "agent:", "needs a value"],
  ['a "rate limit', '"rate limit', "never closed"],
  ["after:yesterday", "yesterday", "not a time"],
  ["payload.n>many", "many", "needs a number"],
  ["-agent>3", ">", "Only payload fields"],
  ["type:a,,b", ",", "missing"],
  ["a OR b", "OR", "not an operator"],
])("the mistake in %s is at %s", (query, place, words) => {
  const errors = parseQuery(query).errors.map(({ start, end, message }) => [query.slice(start, end), message]);
  expect(errors).toEqual([[place, expect.stringContaining(words)]]);
});

test("a query with a mistake leaves the last one in force", async () => {
  const { reader } = await openReader({ "events.jsonl": LOG });
  await reader.setQuery("agent:py");
  expect(await reader.setQuery("agent:")).toHaveLength(1);
  expect(await reader.settled()).toMatchObject({ query: "agent:py", matches: 1 });
});

test("completion offers fields, and the log's own values", async () => {
  const { reader } = await openReader({ "events.jsonl": LOG });
  const first = async (marked: string) => {
    const query = marked.replace("|", "");
    const { start, end, items } = await reader.complete(query, marked.indexOf("|"));
    return query.slice(0, start) + items[0]?.insert + query.slice(end);
  };
  expect(await first("x -ag|")).toBe("x -agent:");
  expect(await first("agent:| x")).toBe("agent:writer x");
  expect(await first("agent:py,le|")).toBe('agent:py,"Lead Agent"');
  expect(await first("payload.tok|")).toBe("payload.tokens.in:");
  expect(await first("payload.file:|")).toBe("payload.file:results/a.json");
});

test("clicks edit a query and leave the rest as typed", () => {
  expect(withValue('"a  b" agent:x', "agent", "y z")).toBe('"a  b" agent:x,"y z"');
  expect(withValue("agent:x,y slow", "agent", "x", true)).toBe("agent:y slow -agent:x");
  expect(withoutValue("agent:x slow", "agent", "x")).toBe("slow");
  expect(withTimeRange("after:2020-01-01 slow", T0, null)).toBe("slow after:2026-03-01T03:00:00.000Z");
});

test("a Windows path in quotes means itself", () => {
  expect(parseQuery(String.raw`"C:\temp\results\users"`).terms).toMatchObject([{ text: "C:\\temp\\results\\users" }]);
});

test("any value in any field stays that one value when it is put into a query", () => {
  const text = fc.string({ unit: fc.constantFrom(...'a -*",:<>=!\\\né.u0\u202e') });
  fc.assert(
    fc.property(text, text, (key, value) => {
      const field = `payload.${key}`;
      const query = withValue("", field, value);
      expect(query).not.toMatch(/[\n\u202e]/);
      expect(parseQuery(query)).toMatchObject({
        terms: [{ field, negated: false, patterns: [{ text: value }] }],
        errors: [],
      });
    }),
    { numRuns: 500 },
  );
});
