import fc from "fast-check";
import { expect, test } from "vitest";
import { applyPatch, makePatch } from "../../src/runtime/typescript/json-patch.js";
import { jsonOf } from "./arbitraries.js";
import { usePythonParsers } from "./python-parsers.js";

const python = usePythonParsers();
const KEYS = ["a", "b", "", "-", "~1", "/", "01", "length", "__proto__", "constructor", "prototype"];
const json = jsonOf(fc.constantFrom(...KEYS), fc.constantFrom(0, 1, 1.5, "", "ab", null, true, false));
const copy = (value) => JSON.parse(JSON.stringify(value));

function patched(document, patch) {
  try {
    return { result: applyPatch(copy(document), copy(patch)) };
  } catch {
    return "refused";
  }
}

test("both languages make the same patch, and it gives the later value with its keys in order", async () => {
  // Unrelated values are mostly replaced whole, so the later one is often the earlier with a part changed.
  const pairs = fc.tuple(json, json, json, fc.constantFrom(...KEYS)).chain(([a, b, c, key]) =>
    fc.constantFrom(
      [a, b],
      [
        [a, c],
        [b, a, c],
      ],
      [
        { [key]: a, z: c },
        { [key]: b, z: c },
      ],
      [
        { y: a, z: c },
        { z: c, y: a },
      ],
    ),
  );
  const property = fc.asyncProperty(pairs, async ([before, after]) => {
    const patch = makePatch(before, after);
    const expected = JSON.stringify({ result: after });
    expect(JSON.stringify(await python("make_patch", before, after))).toBe(JSON.stringify(patch));
    expect(JSON.stringify(patched(before, patch))).toBe(expected);
    expect(JSON.stringify(await python("patched", before, patch))).toBe(expected);
  });
  await fc.assert(property, { numRuns: 400 });
});

test("any patch is refused by both languages or gives one value in both, and reaches no prototype", async () => {
  const step = fc.constantFrom(...KEYS, "0", "0", "1", "-1", "1e0", "٠", "~01", "9".repeat(5000));
  const pointer = fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => `/${steps.join("/")}`);
  const mostly = (sound, ...faults) => fc.oneof({ weight: 12, arbitrary: sound }, fc.constantFrom(...faults));
  const operation = fc.record({
    op: mostly(fc.constantFrom("add", "add", "remove", "replace"), "move", "ADD", null, undefined),
    path: mostly(pointer, "a", 0, null, ["/a"], undefined),
    value: mostly(json, undefined),
  });
  const builtIns = () => [Object, Array, String].map(({ prototype }) => Reflect.ownKeys(prototype).length);
  const pristine = builtIns();
  const outcomes = new Set<boolean>();

  const patch = fc.array(mostly(operation, null, 0, "add", []), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(json, patch, async (document, patch) => {
    const outcome = patched(document, patch);
    outcomes.add(outcome === "refused");
    expect(copy(outcome)).toEqual(await python("patched", document, patch));
    expect(builtIns()).toEqual(pristine);
  });
  const pollution = ["/__proto__/x", "/constructor/prototype/x"].map((path) => [{}, [{ op: "add", path, value: 1 }]]);
  await fc.assert(property, { numRuns: 800, examples: pollution as any });
  expect(outcomes.size).toBe(2);
});
