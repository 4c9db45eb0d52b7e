// The kernel, the plain parser and JSON.parse must agree, whatever the input and wherever it is cut.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { eventLine } from "../../bench/log/generate-log.js";
import { Dialect } from "../../src/log/dialect/dialect.js";
import { Block } from "../../src/log/index/block.js";
import { scanRange } from "../../src/log/index/scan-range.js";
import { type Kernel, loadKernel } from "../../src/log/kernel/kernel.js";
import { NAME_ROLES } from "../../src/log/log-types.js";
import { LogFile } from "../../src/log/records/log-file.js";
import { scanObject } from "../../src/log/records/scan-object.js";

const RUNS = 600;
const KEYS = `timestamp ts time t when x agent_id agent actor role id name run_id sessionId session event_type type kind
  payload data status level passed error message code exit_code invocation_id __proto__ constructor 0 data.agent
  \\u0061gent é`.split(/\s+/);
const SCALARS = String.raw`"" "a" "b" "\u0061" "é" "a\"b" "a\\" "\ud800" "started" "completed" "task.failed" "done"
  "ERROR" "}{" 0 -0 1 2 1.0 -1.5e3 1E+2 9007199254740993 true false null NaN Infinity -Infinity
  "2026-03-01T03:00:00Z" "2026-03-01T03:00:00.1234567+05:30" "2026-03-01T03:00:00.5" "2026-02-30T03:00:00Z"
  "1969-12-31T23:59:59.25-01:00" "1970-01-01T00:00:00Z" "2026-03-01T03:00:60Z" "2026-03-01T03:00:00+5:300" "1773806400.5"
  "2026-03-01" "2026-03-01T25:00:00Z" "2026-03-01T03:00:00-0800" "2026-03-01T03:00:00.Z" "1773806400123999999"
  1773806400123999999 1773806400123 1773806400123.5 1773806400 1772536800.2509999999 1.7e9 [1773945900,4900000]
  "${"long".repeat(10)}" "${"long".repeat(4)}-${"long".repeat(5)}" "${"x".repeat(300)}"`.split(/\s+/);

const space = fc.constantFrom(...Array(12).fill(""), " ", " ", " ", "  ", "\t", "\n", "\n  ", "\r\n\t");
const PREFIXES =
  `2026-03-16T07:00:00Z |2026-03-16 07:00:00,120 INFO a: |[2026-03-16 07:00:00] |2026-03-16T07:00:00.5+01:00\t|\
2026-03-16 07:00:00 PM |2026-03-16 07:00:00 +0100 |2026-03-16 07:00:00 - a - |2026-03-16 07:00:00 utc |2026-03-16 07:00:00|\
2026-03-16 07:00:00.|2026-02-30 07:00:00 |1773806400.25 |1773806400123\t|1773806400,5 |17738064001 |2026-03-16 07:00:00 "a" |\
2026-03-16 07:00:00 ${"x".repeat(177)}|2026-03-16 07:00:00 ${"x".repeat(178)}|2026-03-16 07:00:00 ${"x".repeat(179)}`.split(
    "|",
  );
const epoch = fc
  .tuple(fc.integer({ min: 1e9, max: 2e9 }), fc.stringMatching(/^[0-9]{1,9}$/))
  .map((parts) => parts.join("."));
const { object } = fc.letrec<{ object: string; value: string }>((tie) => ({
  object: fc
    .array(fc.tuple(space, fc.constantFrom(...KEYS), space, tie("value"), space), { maxLength: 7 })
    .map((members) => `{${members.map(([a, key, b, value, c]) => `${a}"${key}"${c}:${b}${value}${c}`).join(",")}}`),
  value: fc.oneof(
    { maxDepth: 3 },
    { weight: 10, arbitrary: fc.constantFrom(...SCALARS) },
    { weight: 1, arbitrary: epoch },
    { weight: 3, arbitrary: tie("object") },
    { weight: 1, arbitrary: fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items.join(",")}]`) },
  ),
}));
const record = fc.oneof(
  object,
  object,
  fc.tuple(fc.nat(9999), fc.constantFrom("own", "foreign")).map(([index, dialect]) => eventLine(index, dialect).trim()),
);

const oddByte = fc.oneof(fc.constantFrom(...Buffer.from('{}[]",:\\\n\r\t 0-+.eEu\0')), fc.nat(255));
const damaged = fc.tuple(record, fc.nat(), oddByte, fc.nat(4)).map(([text, place, byte, how]) => {
  const bytes = Buffer.from(text);
  const at = place % bytes.length;
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(how === 1 ? at : at + 1)];
  if (how === 4) return after;
  return how === 0 ? before : Buffer.concat([before, Buffer.from(how === 3 ? [] : [byte]), after]);
});
const whole = record.map((text) => Buffer.from(text));
const separator = fc.oneof(
  fc.constant("\n"),
  fc.constantFrom("\r\n", "", " ", ",", ",\n", ",\n  ", "\n\n", "}\n", "]\n"),
  fc.constantFrom(...PREFIXES).map((prefix) => `\n${prefix}`),
);
const log = fc
  .array(fc.tuple(fc.oneof(whole, whole, damaged), separator), { maxLength: 12 })
  .map((rows) => Buffer.concat(rows.flatMap(([bytes, after]) => [bytes, Buffer.from(after)])));
const mapping = fc.constantFrom(
  {},
  {},
  { agent: "data.x.name", time: "x" },
  { agent: "session", type: "status", run: "" },
);

function fileOf(content: Buffer | string, isArray = false) {
  const bytes = Buffer.from(content);
  const file = new LogFile(-1, bytes.length, isArray);
  file.readInto = (buffer, offset) => buffer.subarray(0, bytes.copy(buffer, 0, offset));
  return file;
}

function indexOf(file: LogFile, dialect: Dialect, kernel: Kernel | null, from = 0, final = true) {
  const { blocks, waiting } = scanRange(file, dialect, { from, until: Infinity, final }, kernel);
  const block = new Block(blocks[0]!, 1);
  const names = Object.fromEntries(NAME_ROLES.map((role) => [role, block.names(role)]));
  const rows = [...block.columns.flags].map((flags, row) => ({
    offset: block.offsetOf(row),
    flags,
    time: block.columns.times[row],
    names: NAME_ROLES.map((role) => names[role]![block.columns[role][row]!]),
  }));
  const sources = Object.values(block.header.sources).map((counts) => counts.toSorted());
  return { rows, lines: [...block.columns.lines], header: { ...block.header, sources }, waiting };
}

test.each<[string, (line: string) => string, boolean?]>([
  ["ordinary lines", (line) => line],
  ["indented records", (line) => `${JSON.stringify(JSON.parse(line), null, "\t")}\n`.replaceAll("\n", "\r\n")],
  ["an array's members", (line) => `${line.trim()},`, true],
  ["records after a time", (line) => `2026-03-01 03:00:00,120 - app - INFO - ${line}`],
])("the kernel takes %s itself", (_, written, isArray) => {
  const kernel = loadKernel()!;
  const { scanLines } = kernel;
  let taken = 0;
  kernel.scanLines = (at, ...rest) => {
    const end = scanLines(at, ...rest);
    taken += end - at;
    return end;
  };
  onTestFinished(() => void (kernel.scanLines = scanLines));
  const text = Array.from({ length: 400 }, (_, index) => written(eventLine(index, index % 2 ? "own" : "foreign"))).join(
    "",
  );
  indexOf(fileOf(text, isArray), new Dialect(), kernel);
  expect(taken).toBe(text.length);
});

test("the fast path and the plain parser build the same index", () => {
  fc.assert(
    fc.property(log, mapping, fc.boolean(), fc.boolean(), (bytes, mapping, final, isArray) => {
      const file = fileOf(bytes, isArray);
      const dialect = new Dialect({ mapping, lastResorts: {}, ignored: [] });
      expect(indexOf(file, dialect, loadKernel(), 0, final)).toEqual(indexOf(file, dialect, null, 0, final));
    }),
    { numRuns: RUNS },
  );
});

test("they also agree when there are more keys and names than the kernel has room for", () => {
  const line = (index: number) => `{"k${index}":{"agent":"a${index}"},"type":"t${index % 5000}","ts":${1e9 + index}}\n`;
  const file = fileOf(Array.from({ length: 9000 }, (_, index) => line(index)).join(""));
  const [fast, plain] = [loadKernel(), null].map((kernel) => indexOf(file, new Dialect(), kernel).rows);
  expect(fast).toHaveLength(9000);
  expect(fast!.filter((row, index) => !isDeepStrictEqual(row, plain![index]))).toEqual([]);
});

test("a log that is read as it grows gives the rows that reading it whole does", () => {
  const dialect = new Dialect();
  fc.assert(
    fc.property(log, fc.nat(), (bytes, place) => {
      const start = indexOf(fileOf(bytes.subarray(0, place % (bytes.length + 1))), dialect, loadKernel(), 0, false);
      const file = fileOf(bytes);
      const rest = indexOf(file, dialect, loadKernel(), start.header.end);
      expect([...start.rows, ...rest.rows]).toEqual(indexOf(file, dialect, null).rows);
    }),
    { numRuns: RUNS },
  );
});

test("the plain parser takes as an object what JSON.parse does", () => {
  const parses = (text: string) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(fc.oneof(whole, damaged, damaged), (bytes) => {
      const text = bytes.toString();
      fc.pre(text.startsWith("{") && !/NaN|Infinity|\n\{/.test(text));
      const { outcome, end } = scanObject(bytes, 0);
      expect(outcome === "whole" && /^[ \t\r\n]*$/.test(bytes.toString("latin1", end))).toBe(parses(text));
    }),
    { numRuns: RUNS },
  );
});
