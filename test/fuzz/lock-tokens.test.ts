import { hostname } from "node:os";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseHolderRecord } from "../../src/fleet/locks/holder-record.js";
import { encodeToken, parseToken } from "../../src/runtime/typescript/lock-token.js";
import { jsonOf, textOf } from "./arbitraries.js";
import { usePythonParsers } from "./python-parsers.js";

const python = usePythonParsers();

test("both languages find the same holder in any name, or none", async () => {
  const number = fc.oneof({ weight: 8, arbitrary: fc.nat().map(String) }, textOf([..."019-.٣ "], 3));
  const field = textOf(["a", "a", "a", "%41", "%C3%A9", "%7E", "%", "%C3", "%ED%A0%80", "+", "\n", "\r", "\u2028"], 2);
  const name = fc.tuple(number, number, fc.array(field, { minLength: 2, maxLength: 5 }));
  const outcomes = new Set<boolean>();
  const property = fc.asyncProperty(name, async (fields) => {
    const text = fields.flat().join("~");
    const token = parseToken(text);
    outcomes.add(token === undefined);
    expect(await python("parse_token", text)).toEqual(token ? [token.since, token.pid, token.host, token.agent] : null);
  });
  await fc.assert(property, { numRuns: 600 });
  expect(outcomes.size).toBe(2);
});

test("both languages write the same token for any agent", async () => {
  const property = fc.asyncProperty(textOf([..."a~/%. *'é名😀"], 40), async (agent) => {
    const written = await python("new_token_name", agent);
    expect(encodeToken({ ...parseToken(written)!, host: hostname(), agent })).toBe(written);
  });
  await fc.assert(property, { numRuns: 200 });
});

test("whatever a hand-made lock holds, its pid is one that names a single process, and its time is a time", () => {
  const key = fc.constantFrom("pid", "processId", "host", "owner", "ts", "since", "__proto__");
  const scalar = fc.oneof(fc.constantFrom(0, -1, 1.5, 7, 1e9, 1e300, null, true), textOf([..."019-.eT:Z "]));
  const text = fc.oneof(
    jsonOf(key, scalar).map((value) => JSON.stringify(value)),
    textOf(["pid", ..."019-=\n a"]),
  );
  const property = fc.property(text, (text) => {
    const { pid = 1, since = 0, agent = "a", host = "h" } = parseHolderRecord(text);
    expect(Number.isInteger(pid) && pid > 0 && pid < 2 ** 31).toBe(true);
    expect(new Date(since).getTime()).not.toBeNaN();
    expect([typeof agent, typeof host]).toEqual(["string", "string"]);
  });
  fc.assert(property, { numRuns: 600 });
});
