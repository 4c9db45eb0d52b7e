import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutValue, withValue } from "../../src/log/query/edit-query.js";
import { entryMatcher } from "../../src/log/query/match-entry.js";
import { parseQuery } from "../../src/log/query/parse-query.js";
import { LIVE_CHARACTERS } from "../hostile/hostile-text.js";
import { entriesIn, event, lines, openReader } from "../log/reading.js";
import { textOf } from "./arbitraries.js";

const WORDS = "agent: run: type: is: after: payload payload. __proto__ failure OR 2026-03-01 1e999 \\u00".split(" ");
const typed = textOf([...WORDS, ...'a1   -*"",:<>=!\\\n.('], 12);
const value = textOf([...'aAn -*",:<>=!\\\n\r\u001b\u202e.é/İΣ😀1', "u0041"], 4);
const field = fc.oneof(
  fc.constantFrom("agent", "run", "type"),
  value.map((key) => `payload.${key}`),
);

test("any text is read as terms and mistakes, each of which lies within it", async () => {
  const { reader } = await openReader({ "events.jsonl": lines(event(0, "a", "started", { a: 1 })) });
  const [entry] = await entriesIn(lines(event(0, "a", "started", { a: 1 })));
  const property = fc.asyncProperty(typed, fc.nat(), async (query, place) => {
    const { terms, errors } = parseQuery(query);
    for (const { start, end } of [...terms, ...errors])
      expect(0 <= start && start < end && end <= query.length).toBe(true);
    expect(terms.length + errors.length > 0).toBe(query.trim() !== "");
    expect(entryMatcher(terms)(entry!)).toBeTypeOf("boolean");
    const { start, end } = await reader.complete(query, place % (query.length + 1));
    expect(0 <= start && start <= end && end <= query.length).toBe(true);
  });
  await fc.assert(property, { numRuns: 1000 });
});

test("a click on a value gives a query of one harmless line, which matches that value and no longer one", () => {
  const entryWith = (field: string, value: string): any =>
    field.startsWith("payload.")
      ? { kind: "event", payload: { [field.slice("payload.".length)]: value }, record: {} }
      : { kind: "event", [field]: value };
  const property = fc.property(field, value, (field, value) => {
    const query = withValue("", field, value);
    expect(/[\n\t]/.test(query) || LIVE_CHARACTERS.test(query)).toBe(false);
    const { terms, errors } = parseQuery(query);
    const matches = entryMatcher(terms);
    expect([errors, matches(entryWith(field, value)), matches(entryWith(field, `${value}x`))]).toEqual([
      [],
      true,
      false,
    ]);
  });
  fc.assert(property, { numRuns: 1000 });
});

test("adding a value to a query and taking it off leaves the query's meaning", () => {
  const meaning = (query: string) => parseQuery(query).terms.map(({ start, end, ...term }) => term);
  const sound = typed.filter((query) => parseQuery(query).errors.length === 0);
  const property = fc.property(sound, field, value, fc.boolean(), (query, field, value, negated) => {
    const clicked = `${value}unused`;
    const edited = withValue(query, field, clicked, negated);
    expect(parseQuery(edited).errors).toEqual([]);
    expect(meaning(withoutValue(edited, field, clicked))).toEqual(meaning(query));
  });
  fc.assert(property, { numRuns: 500 });
});

test("the index finds the rows that a query means, however the log spells their text", async () => {
  const values = fc.sample(value, 40);
  const ascii = (json: string) =>
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const records = values.map((text, at) => JSON.stringify(event(at, text, "note", { a: text, b: [values.at(-at)] })));
  const log = lines(...records, ...records.map(ascii), "torn a");
  const [{ reader }, entries] = [await openReader({ "events.jsonl": log }), await entriesIn(log)];

  const known = fc.oneof(fc.constantFrom(...values), value).map((text) => `"${text.replace(/["\\]/g, "\\$&")}"`);
  const glob = textOf([..."a*é1Σ"], 3).filter((text) => /^[^\s",]+$/.test(text));
  const head = fc.constantFrom("", "", "agent:", "payload.a:", "payload.b:");
  const term = fc
    .tuple(fc.constantFrom("", "", "-"), head, fc.oneof(known, known, glob))
    .map((parts) => parts.join(""));
  const property = fc.asyncProperty(fc.array(term, { minLength: 1, maxLength: 2 }), async (parts) => {
    const query = parts.join(" ");
    fc.pre((await reader.setQuery(query)).length === 0);
    await reader.settled();
    const found = (await reader.page(0, 100)).rows.map(({ line }) => line);
    expect(found).toEqual(entries.filter(entryMatcher(parseQuery(query).terms)).map(({ line }) => line));
  });
  await fc.assert(property, { numRuns: 200 });
});
