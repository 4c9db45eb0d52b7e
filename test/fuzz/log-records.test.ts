// What the rows of a log must be. That the fast path gives the same rows is in log/fast-path.test.ts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { LogFile } from "../../src/log/records/log-file.js";
import { type RawRow, RowCursor } from "../../src/log/records/row-cursor.js";
import { jsonOf, textOf } from "./arbitraries.js";

const LOOKALIKES = ['{"', '"}', "}{", '{"agent_id":"x"}', "\\", "\n", '":', "2026-03-01T03:00:00Z ", "é", "😀"];
const payload = jsonOf(
  fc.oneof(fc.constantFrom("a", "id", "timestamp", "agent_id", "payload", "__proto__"), textOf(LOOKALIKES, 2)),
  fc.oneof(fc.constantFrom(0, -1.5, null, true), textOf(LOOKALIKES, 4)),
);
const record = fc.tuple(textOf(LOOKALIKES, 2), payload, fc.nat()).map(([agent, payload, id]) => ({
  timestamp: "2026-03-01T03:00:00.000Z",
  agent_id: agent,
  run_id: "r1",
  event_type: "note",
  payload,
  event_id: `e${id}`,
}));
const line = record.map((each) => JSON.stringify(each));
const stump = fc.tuple(line, fc.nat()).map(([text, place]) => {
  const bytes = Buffer.from(text);
  return bytes.subarray(0, 1 + (place % (bytes.length - 1)));
});
const rubbish = fc.oneof(fc.uint8Array({ maxLength: 6 }), textOf([...'{}[]":,\n\r \0\ufeff', ...LOOKALIKES]));
const anyBytes = fc
  .array(fc.oneof(line, stump, rubbish, fc.constant("\n")), { maxLength: 10 })
  .map((parts) => Buffer.concat(parts.map((part) => Buffer.from(part))));

function cursorOn(bytes: Buffer, options = {}) {
  const file = new LogFile(-1, bytes.length, false);
  file.readInto = (buffer, offset) => buffer.subarray(0, bytes.copy(buffer, 0, offset));
  return new RowCursor(file, options);
}

function rowsOf(bytes: Buffer, from = 0, line = 1, growing = false) {
  const cursor = cursorOn(bytes, { from, line, growing });
  const rows: RawRow[] = [];
  for (let row = cursor.next(); row; row = cursor.next()) rows.push(row);
  return { rows, cursor };
}

const eventsIn = (bytes: Buffer) => rowsOf(bytes).rows.flatMap(({ kind, text }) => (kind === "event" ? text : []));

test("in any bytes, the rows follow each other, know their lines, and leave out nothing but filler", () => {
  const property = fc.property(anyBytes, (bytes) => {
    let [end, skipped] = [0, ""];
    for (const { kind, offset, length, line, text } of rowsOf(bytes).rows) {
      expect(offset >= end && length > 0).toBe(true);
      expect(line).toBe(bytes.toString("latin1", 0, offset).split("\n").length);
      if (kind === "event") JSON.parse(text.slice(text.indexOf("{")));
      skipped += bytes.toString("utf8", end, offset);
      end = offset + length;
    }
    expect((skipped + bytes.toString("utf8", end)).replaceAll("\u001e", "")).toMatch(/^[ \t\r\n,\ufeff]*$/);
  });
  fc.assert(property, { numRuns: 500 });
});

test("whole records come back exactly, however they are laid out and whatever their text looks like", () => {
  const layout = fc.tuple(fc.constantFrom(0, 0, 2, "\t"), fc.constantFrom("\n", "\r\n", "", " ", ",\n", "\n\ufeff"));
  const property = fc.property(fc.array(record, { maxLength: 5 }), layout, (records, [indent, between]) => {
    const texts = records.map((each) => JSON.stringify(each, null, indent));
    expect(rowsOf(Buffer.from(texts.join(between))).rows).toMatchObject(texts.map((text) => ({ kind: "event", text })));
  });
  fc.assert(property, { numRuns: 300 });
});

test("a writer that is killed at any byte costs no other record, even one that is glued to its stump", () => {
  const turn = fc.tuple(stump, fc.constantFrom("", "\n"), line);
  const property = fc.property(fc.array(turn, { minLength: 1, maxLength: 3 }), (turns) => {
    const log = Buffer.concat(turns.flatMap(([stump, after, whole]) => [stump, Buffer.from(`${after}${whole}\n`)]));
    const wholes = turns.map(([, , whole]) => whole);
    // A stump that ends in a time passes for a logger's prefix to the next record.
    const read = eventsIn(log).map((text) => text.slice(text.indexOf("{")));
    expect(read.filter((text) => wholes.includes(text))).toEqual(wholes);
  });
  fc.assert(property, { numRuns: 500 });
});

test("a log that arrives in any chunks gives the rows that it does whole", () => {
  const property = fc.property(anyBytes, fc.array(fc.nat()), (bytes, places) => {
    const sizes = places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b);
    const seen: RawRow[] = [];
    let [from, line] = [0, 1];
    for (const size of sizes) {
      const { rows, cursor } = rowsOf(bytes.subarray(0, size), from, line, true);
      seen.push(...rows);
      [from, line] = [cursor.offset, cursor.line];
    }
    expect([...seen, ...rowsOf(bytes, from, line).rows]).toEqual(rowsOf(bytes).rows);
  });
  fc.assert(property, { numRuns: 500 });
});

test("the rows are the same wherever the reader's window ends", () => {
  const probe = cursorOn(Buffer.alloc(4 << 20, "x"));
  probe.seekRow();
  const property = fc.property(anyBytes, fc.nat(), (bytes, place) => {
    const padding = probe.window.length - (place % (bytes.length + 1));
    const [, ...rows] = rowsOf(Buffer.concat([Buffer.from(`${"x".repeat(padding - 1)}\n`), bytes]), 0, 0).rows;
    expect(rows.map((row) => ({ ...row, offset: row.offset - padding }))).toEqual(rowsOf(bytes).rows);
  });
  fc.assert(property, { numRuns: 150 });
});
