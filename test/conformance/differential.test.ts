import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { problemText } from "../../src/runtime/typescript/problem.js";
import { valueProblems } from "../../src/runtime/typescript/schema-validator.js";
import { patternFault } from "../../src/spec/portable-pattern.js";
import { DEFINITIONS, piecesFor, schemasWithValues, SEED } from "./random-schemas.js";
import { runnersFor } from "./runners.js";

/** Gives how many values were accepted and refused. An append is validated as a write is, and costs less. */
async function compareWithAjv(samples: [schema: any, values: unknown[]][], how: "write" | "append") {
  const state = piecesFor(samples.map(([schema]) => schema));
  if (how === "append") for (const piece of Object.values(state)) piece.concurrency = "append-only";
  const runners = await runnersFor({ state, $defs: DEFINITIONS });
  onTestFinished(runners.close);
  const root = join(runners.folder, "root");
  mkdirSync(root);
  const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true, code: { optimize: false } });
  const counts = { accepted: 0, refused: 0 };

  async function compare([schema, values]: (typeof samples)[number], index: number) {
    const fits = ajv.compile({ allOf: [schema], $defs: DEFINITIONS });
    const piece = `p${index}`;
    const call = (call: string, ...args: unknown[]) =>
      runners.perform("python", root, { piece, call, args, run: "one" });
    for (const value of values) {
      const where = `${JSON.stringify(value)} against ${JSON.stringify(schema)}`;
      const { error, message } = await call(how, value);
      expect(error, `${where}: ${message}`).toBe(fits(value) ? undefined : "StateValidationError");
      counts[error ? "refused" : "accepted"]++;
      if (error) {
        const problems = valueProblems(value, schema, DEFINITIONS).map(problemText);
        expect(message, where).toBe(`Invalid value for ${piece}: ${problems.join("; ")}.`);
      } else if (typeof value === "object") {
        // This reads it as models, and writes those.
        expect((await call("update")).gives?.value, where).toEqual(value);
        expect(readFileSync(join(root, `${piece}.json`), "utf8"), where).toBe(`${JSON.stringify(value, null, 2)}\n`);
      }
    }
  }
  // With a call for each piece under way, neither process waits for the other.
  await Promise.all(samples.map(compare));
  return counts;
}

test("Python accepts what Ajv accepts, refuses the rest in TypeScript's words, and its models change nothing", async () => {
  const { accepted, refused } = await compareWithAjv(schemasWithValues(250), "write");
  expect(Math.min(accepted, refused)).toBeGreaterThan(800);
});

test("patterns mean in Python what they mean to Ajv", async () => {
  const atoms =
    String.raw`a b é 😀 . \d \D \w \W \s \S \n \. \/ \x41 \u00e9 [a-c] [^a] [\s] [\S] [^\s] [^\S] [\s\S] [\w-]
    [.$] [[] [\]] [+--] [a&&b] [~~] [\b] [😀-😎] (a|\s) (?:ab) - # \0`.split(/\s+/);
  const part = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(fc.constantFrom(...atoms), fc.constantFrom("", "", "*", "+", "?", "{2}", "+?")) },
    fc.tuple(fc.constantFrom("\\b", "(?=a)", "(?!\\d)", "|")),
  );
  const pattern = fc
    .tuple(fc.constantFrom("", "^"), fc.array(part, { minLength: 1, maxLength: 2 }), fc.constantFrom("", "$"))
    .map((parts) => parts.flat(2).join(""))
    .filter((text) => patternFault(text) === undefined);
  const unit = fc.constantFrom(..."abAé😀1٣_ \n\r\t\b\0\x1c\x85\xa0\u2028\ufeff.$[],-&~#/");
  const texts = fc.array(fc.string({ unit, maxLength: 3 }), { minLength: 20, maxLength: 20 });
  const samples = fc.sample(fc.tuple(pattern, texts), { seed: SEED, numRuns: 250 });
  const { accepted, refused } = await compareWithAjv(
    samples.map(([pattern, texts]) => [{ pattern }, texts]),
    "append",
  );
  expect(Math.min(accepted, refused)).toBeGreaterThan(1000);
});
