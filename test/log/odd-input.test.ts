import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { eventLine } from "../../bench/log/generate-log.js";
import { MAX_DEPTH, MAX_RECORD_BYTES } from "../../src/log/limits.js";
import { entriesIn, event, lines, openReader, shown } from "./reading.js";

const a = lines(event(0, "a", "started"));
const b = lines(event(1, "b", "completed"));
const kindsIn = async (text: string | Buffer) => (await entriesIn(text)).map(({ kind, line }) => `${kind} ${line}`);

test.each([
  ["our dialect", eventLine(6), eventLine(7)],
  ["Python's spacing", eventLine(6, "foreign"), eventLine(7, "foreign")],
  ["indented records", ...[6, 7].map((index) => `${JSON.stringify(JSON.parse(eventLine(index)), null, 2)}\n`)],
])("in %s, wherever a record is cut, the next is read whole", async (_, first, second) => {
  const cuts = Array.from({ length: first!.trimEnd().length - 1 }, (_, index) => first!.slice(0, index + 1));
  const stumps = cuts.flatMap((cut) => [cut, `${cut}\n`]);
  const entries = await entriesIn(stumps.map((stump) => stump + second).join(""));
  stumps.forEach((stump, index) => {
    const found = entries.slice(index * 2, index * 2 + 2).map(({ kind, text }) => (kind === "event" ? text : kind));
    expect(found, stump).toEqual(["unreadable", second!.trimEnd()]);
  });
});

test.each<[string, string, string[]]>([
  ["a stack trace", `Traceback:\n  File "a.py"\n${a}`, ["unreadable 1", "unreadable 2", "event 3"]],
  [
    "values that are not objects",
    `${a}42\n[{"a":1}]\nnull\n`,
    ["event 1", "unreadable 2", "unreadable 3", "unreadable 4"],
  ],
  ["two stumps before a record", a.slice(0, 20) + a.slice(0, 25) + b, ["unreadable 1", "unreadable 1", "event 1"]],
  ["the end of a record", `ne":"x","payload":{"n":1}}\n${a}`, ["unreadable 1", "event 2"]],
  ["a tail from an inner object", `{"n":1},"event_id":"x"}\n${a}`, ["unreadable 1", "event 2"]],
  ["a tail from a list's member, and a glued record", `{"n":1},{"n":2}]}${a}`, ["unreadable 1", "event 1"]],
  ["an indented record's tail", `ta": {\n    "n": [\n      {}\n    ]\n  }\n}\n${a}`, ["unreadable 1", "event 7"]],
  ["an indented array's tail", '  "n": 1\n  },\n  {\n    "n": 2\n  }\n', ["unreadable 1", "event 3"]],
  ["a record with a brace too many", `${a.trim()}}\n`, ["event 1", "unreadable 1"]],
  ["objects joined by commas", '{"n":1},{"n":2},\n', ["event 1", "event 1"]],
  ["two stumps that open with other keys", `{"a":1,"b{"c":2,"d${a}`, ["unreadable 1", "unreadable 1", "event 1"]],
  ["a short stump where a name belongs", `{"agent_id":{"timest${a}`, ["unreadable 1", "unreadable 1", "event 1"]],
  ["a stump of one byte", `{"a":1,{${a}`, ["unreadable 1", "unreadable 1", "event 1"]],
  ["a payload that opens as its record does", `{"id":1,"n":2,"data":{"id":3,${a}`, ["unreadable 1", "event 1"]],
  ["another dialect where a name belongs", '{"n":1,"run_id":{"who":"a","t":1772334000}\n', ["unreadable 1", "event 1"]],
  ["an actor where a name belongs", '{"n":1,"actor":{"id":"a","kind":"bot"}\n', ["unreadable 1"]],
  ["a record after a time, where a value belongs", '{"n":2026-03-01T03:00:00Z {"m":1}\n', ["unreadable 1", "event 1"]],
  ["a mistake before a nested object", '{"a":oops,"data":{"n":1},"b":2}\n', ["unreadable 1"]],
  ["zero bytes from a crash", `${"\0".repeat(5000)}${a}`, ["unreadable 1", "event 1"]],
  ["joined files with byte order marks", `\ufeff${a}\ufeff${b}`, ["event 1", "event 2"]],
  ["a logger's prefix", `[2026-03-01 03:00:00,120] INFO app: ${a}`, ["event 1"]],
])("%s", async (_, text, kinds) => expect(await kindsIn(text)).toEqual(kinds));

test("a record past the size or depth limit is one marked row, and those just within are events", async () => {
  const sized = (bytes: number) => `{"type":"big","x":"${"x".repeat(bytes - 21)}"}\n`;
  const nested = (depth: number) => `{"type":"deep","x":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}\n`;
  const text =
    a +
    sized(MAX_RECORD_BYTES) +
    sized(MAX_RECORD_BYTES + 1) +
    nested(MAX_DEPTH) +
    nested(MAX_DEPTH + 1) +
    nested(1e6) +
    b;
  const { reader } = await openReader({ "events.jsonl": text });
  expect(await shown(reader)).toEqual([
    "a started",
    "null big",
    "oversized 3",
    "null deep",
    "oversized 5",
    "oversized 6",
    "b completed",
  ]);
  const { rows } = await reader.page(0, 7);
  expect(rows[2]!.summary).toMatch(/^A record of 17 MB, over the limit of 16 MiB/);
  expect(rows[4]!.summary).toMatch(/^A record nested more than 256 deep/);
  expect((await reader.detail(rows[2]!))!.text.length).toBeLessThan(5000);
});

test("a long line of near misses is split in one pass", async () => {
  const entries = await entriesIn(`${'{"a":x{"b":{"c":1}}'.repeat(20_000)}]\n${a}`);
  expect(entries.at(-1)).toMatchObject({ kind: "event", agent: "a", line: 2 });
});

test("a compressed log that is cut short gives what it has, and says so", async () => {
  const packed = gzipSync(Array.from({ length: 2000 }, (_, index) => eventLine(index)).join(""));
  const entries = await entriesIn(packed.subarray(0, packed.length / 2));
  expect(entries.filter(({ kind }) => kind === "event").length).toBeGreaterThan(800);
  expect(entries.at(-1)).toMatchObject({
    kind: "unreadable",
    text: expect.stringContaining("compressed file is damaged"),
  });
});

test.each([
  [Buffer.from("SQLite format 3\0\x10\0\x01\x01"), "is an SQLite database"],
  [Buffer.from(Array.from({ length: 5000 }, (_, index) => (index * 37 + 9) % 256)), "is a binary file"],
])("a file that is not text is refused by name", async (bytes, what) => {
  const { reader, log } = await openReader({ "events.jsonl": bytes });
  expect((await reader.status()).files).toMatchObject([
    { state: "refused", problem: expect.stringContaining(`${log} ${what}`) },
  ]);
});

test("big integers, NaN and keys such as __proto__ are shown as written", async () => {
  const text =
    '{"type":"__proto__","agent":"constructor","data":{"__proto__":{"id":9223372036854775809},"loss":NaN,"n":1.0}}';
  const { reader } = await openReader({ "events.jsonl": lines(text) });
  const [row] = (await reader.page(0, 1, ["payload.__proto__.id", "payload.constructor"])).rows;
  expect(row).toMatchObject({
    summary: "__proto__.id=9223372036854775809 loss=NaN n=1",
    pinned: ["9223372036854775809", null],
  });
  expect(await reader.detail(row!)).toMatchObject({
    text,
    pretty: expect.stringMatching(/9223372036854775809[^]*NaN[^]*1\.0/),
  });
  expect((await reader.facets()).type.values).toEqual([{ value: "__proto__", count: 1 }]);
});
