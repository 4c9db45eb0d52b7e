import fc from "fast-check";
import { expect, test } from "vitest";
import { splitMembers } from "../../src/runtime/typescript/json-members.js";
import { applyPatch, makePatch } from "../../src/runtime/typescript/json-patch.js";
import { firstFault } from "../../src/runtime/typescript/json-scanner.js";
import { encodeToken, parseToken, staleness } from "../../src/runtime/typescript/lock-token.js";
import { expandTemplate, matchTemplate } from "../../src/runtime/typescript/path-template.js";

const seeded = { seed: 11, numRuns: 1000 };
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, -1.5, "", '"}\\', "a:,", null, true),
    fc.array(tie("json"), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom("a", "", "~/", "0", "__proto__", '\\"'), tie("json"), { maxKeys: 4 }),
  ),
}));
const jsonText = json.map((value) => JSON.stringify(value, null, 1));

test("a patch turns one value into the other", () => {
  fc.assert(
    fc.property(jsonText, jsonText, (before, after) => {
      const patch = JSON.parse(JSON.stringify(makePatch(JSON.parse(before), JSON.parse(after))));
      expect(applyPatch(JSON.parse(before), patch)).toEqual(JSON.parse(after));
    }),
    seeded,
  );
});

test.each(["/__proto__/polluted", "/list/5", "/list/x", "/missing/a", "no-slash"])(
  "a patch at %s does not apply",
  (path) => {
    expect(() => applyPatch({ list: [] }, [{ op: "add", path, value: 1 }])).toThrow("does not fit");
  },
);

test("the scanner and JSON.parse agree on damaged text", () => {
  const damage = fc.constantFrom("", ",", '"', "\\", "]", "}", "0", "-", ".", "\n", "e");
  fc.assert(
    fc.property(jsonText, fc.nat(), fc.nat(1), damage, (text, place, cut, insert) => {
      const at = place % text.length;
      const damaged = text.slice(0, at) + insert + text.slice(at + cut);
      const fault = firstFault(damaged, 128);
      if (!fault) JSON.parse(damaged);
      else if (!fault.reason.includes("twice")) expect(() => JSON.parse(damaged)).toThrow();
    }),
    seeded,
  );
});

test("an object's members are split at the right places", () => {
  fc.assert(
    fc.property(
      jsonText.filter((text) => text.startsWith("{")),
      (text) => {
        const members = Array.from(splitMembers(text), ([key, value]) => [key, JSON.parse(value)]);
        expect(members).toEqual(Object.entries(JSON.parse(text)));
      },
    ),
    seeded,
  );
});

test("a token is a file name that gives back its holder", () => {
  const name = fc.string({ unit: "grapheme", maxLength: 80 });
  fc.assert(
    fc.property(name, name, (host, agent) => {
      const token = encodeToken({ since: 1_800_000_000_000, pid: 4_000_000, host, agent, nonce: "0123456789ab" });
      expect(token).toMatch(/^[\w.%~-]{1,255}$/);
      const parsed = parseToken(token)!;
      expect([host.startsWith(parsed.host), agent.startsWith(parsed.agent), parsed.pid]).toEqual([
        true,
        true,
        4_000_000,
      ]);
    }),
    { ...seeded, numRuns: 200 },
  );
  expect(encodeToken({ since: 1, pid: 2, host: "h", agent: "é~/", nonce: "n" })).toBe("1~2~h~%C3%A9%7E%2F~n");
  expect(["owner", "1~2~h~%E9~n", "1~x~h~a~n"].map(parseToken)).toEqual([undefined, undefined, undefined]);
});

test("a token is stale when its process is dead here, or its lease is over", () => {
  const observer = { now: 10_000, leaseMs: 2000, host: "here", isDead: () => true };
  const verdict = (host, since) => staleness({ since, pid: 1, host, agent: "a", nonce: "n" }, observer);
  expect([verdict("here", 9999), verdict("there", 9999), verdict("there", 7000), verdict("there", 99_000)]).toEqual([
    "dead",
    undefined,
    "expired",
    "expired",
  ]);
});

test("a template gives a path, and the path gives back its values", () => {
  const template = "out (1)/{run}/{run}-{name}.json";
  expect(matchTemplate(template, expandTemplate(template, { run: "r-1", name: "$&" }))).toEqual({
    run: "r-1",
    name: "$&",
  });
  expect(matchTemplate("{run}-{name}", "a-b-c", { run: "a" })).toEqual({ run: "a", name: "b-c" });
  expect([".a.head", "a.lock", "a/b"].map((name) => matchTemplate("./x/{name}", `x/${name}`))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
