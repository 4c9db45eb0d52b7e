import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isContainer, kindOf, membersOf, rootSpan, type Span } from "../../src/fleet/state/json-members.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { indented, liveTree } from "./live-tree.js";

async function stateOf(content: unknown) {
  const root = workspace({ "state.json": content });
  const tree = await liveTree(root);
  const write = (next: unknown) => {
    writeFiles(root, { "state.json": next });
    utimesSync(join(root, "state.json"), 1, 1);
    tree.live.refresh();
  };
  return { ...tree, root, write };
}

test("values show as they are written, and every key is an ordinary key", async () => {
  const tree = await stateOf(
    '{"id": 18446744073709551617, "cost": 1.0, "city": "Z\\u00fcrich", "__proto__": {"": null}, "twice": 1, "twice": [true]}',
  );
  expect(tree.expanded("state.json")).toBe(indented`
    id  18446744073709551617
    cost  1.0
    city  "Zürich"
    __proto__  1 key
      ""  null
    twice  [true]
      0  true
  `);
});

test("walking any JSON text gives what JSON.parse gives", () => {
  const rebuild = (text: string, span: Span): unknown => {
    const kind = kindOf(text, span);
    if (!isContainer(kind)) return JSON.parse(text.slice(span.start, span.end));
    const entries = membersOf(text, span).map((member) => [member.key, rebuild(text, member)]);
    return kind === "array" ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  };
  const texts = fc
    .tuple(fc.jsonValue(), fc.constantFrom("", " ", "\t"))
    .map(([value, gap]) => gap + JSON.stringify(value, null, gap) + gap);
  fc.assert(
    fc.property(texts, (text) => void expect(rebuild(text, rootSpan(text))).toEqual(JSON.parse(text))),
    { seed: 1, numRuns: 500 },
  );
});

const SAVED = '{\r\n  "a": {\r\n    "é": [1]\r\n  }\r\n}\r\n';
test.each([
  ["CRLF", SAVED],
  ["a BOM", `\uFEFF${SAVED}`],
  ["UTF-16", Buffer.from(`\uFEFF${SAVED}`, "utf16le")],
])("a file with %s shows its values, each with the place of its key", async (_name, content) => {
  const tree = await stateOf(content);
  const { facts, place } = tree.row("state.json", "a", "é");
  expect(facts).toEqual(["[1]"]);
  expect(place).toEqual({ file: join(tree.root, "state.json"), line: 3, column: 5, length: 3 });
});

test("what changed is marked, with what it was, until the mark fades", async () => {
  const tree = await stateOf({ n: 1, same: "x", progress: { done: ["a"], queue: ["b", "c"], gone: 0 } });
  tree.write({ n: 2, same: "x", progress: { done: ["a", "b"], queue: ["c"] }, fresh: true });
  expect(tree.expanded("state.json")).toBe(indented`
    n  2 · was 1  (changed)
    same  "x"
    progress  2 keys · lost gone  (changed)
      done  ["a", "b"]  (changed)
        0  "a"
        1  "b"  (added)
      queue  ["c"] · lost "b"  (changed)
        0  "c"
    fresh  true  (added)
  `);
  expect(tree.inAnHour()).not.toMatch(/changed|added|was|lost/);
});

test("a mark does not pass to another item when a list shifts", async () => {
  const tree = await stateOf({ queue: ["a"] });
  tree.write({ queue: ["a", "b"] });
  tree.write({ queue: ["a", "b", "c"] });
  expect(tree.text("state.json", "queue")).toBe('0  "a"\n1  "b"  (added)\n2  "c"  (added)');
  tree.write({ queue: ["z", "a", "b", "c"] });
  expect(tree.text("state.json", "queue")).toMatch(/^0 {2}"z" {2}\(added\)\n1 {2}"a"\n/);
});

test("another layout or spelling is no change, and the last digit of a huge integer is one", async () => {
  const tree = await stateOf('{"a": [1.0, "\\u00e9"], "id": 9007199254740992}');
  tree.write('{\n"id": 9007199254740993,\n"a": [\n1,\n"é"\n]\n}');
  expect(tree.text("state.json")).toBe('id  9007199254740993 · was 9007199254740992  (changed)\na  [1, "é"]');
});

test.each([
  ['{\n  "n": 2,\n  "rest": [', "3:12", "A closing ] is missing."],
  ["", "1:1", "The file is empty."],
  ['{"n": 2}}', "1:9", "There is more text after the end of the JSON."],
  [`{"pad": "${"x".repeat(3_000_000)}",\n"n": oops}`, "2:6", "The text stops being JSON here."],
])("half-written file %# keeps its last good value, and is left as it is", async (half, place, message) => {
  const tree = await stateOf({ n: 1 });
  tree.write(half);
  const [line, column] = place.split(":").map(Number);
  expect(tree.row("state.json").facts[0]).toBe(`unreadable at ${place}`);
  expect(tree.text("state.json")).toBe(
    `n  1\nShowing the last good value  Line ${line}, column ${column}: ${message}  (warning)`,
  );
  expect(tree.summary().findings).toMatchObject([
    { rule: "corrupt-state", file: join(tree.root, "state.json"), line, column },
  ]);
  expect(readFileSync(join(tree.root, "state.json"), "utf8")).toBe(half);

  tree.write({ n: 3 });
  expect(tree.text("state.json")).toBe("n  3 · was 1  (changed)");
  expect(tree.summary().findings).toEqual([]);
});

test("a file that was never seen whole shows its fault alone", async () => {
  const tree = await stateOf("{'n': 1}");
  expect(tree.text("state.json")).toMatch(/^Line 1, column 2: This is not JSON\..*\(error\)$/);
});

test("Python's NaN is shown, with a warning at its place", async () => {
  const tree = await stateOf('{"text": "NaN", "loss": NaN, "best": -Infinity}');
  expect(tree.text("state.json")).toMatch(
    /^text {2}"NaN"\nloss {2}NaN\nbest {2}-Infinity\nLine 1, column 25: NaN is not JSON/,
  );
});

test("a file that holds one plain value shows it", async () => {
  expect((await stateOf('"paused"')).text("state.json")).toBe('value  "paused"');
});

test("100,000 items are paged, and the groups lead to the one that changed", async () => {
  const items = Array.from({ length: 100_000 }, (_, index) => index);
  const tree = await stateOf({ items });
  tree.write({ items: items.with(54_321, -1) });
  const marked = (...labels: string[]) => tree.children("state.json", "items", ...labels).filter((row) => row.mark);

  expect(tree.row("state.json", "items").facts[0]).toMatch(/^100,000 items \[0, 1, 2/);
  expect(tree.children("state.json", "items")).toHaveLength(10);
  expect(marked()).toMatchObject([{ label: "50000 … 59999" }]);
  expect(marked("50000 … 59999")).toMatchObject([{ label: "54300 … 54399" }]);
  expect(marked("50000 … 59999", "54300 … 54399")).toMatchObject([
    { label: "54321", facts: ["-1", "was 54321"], place: { line: 54_324 } },
  ]);
});

test("nesting of any depth is shown down to a stated limit", async () => {
  const nested = (leaf: number) => `${"[".repeat(20_000)}${leaf}${"]".repeat(20_000)}`;
  const tree = await stateOf(nested(1));
  tree.write(nested(2));
  expect(tree.row("state.json", "0").mark).toBe("changed");
  const deepest = tree.row("state.json", ...Array(200).fill("0"));
  expect(deepest.children).toBeUndefined();
  expect(deepest.facts).toContain("open the file to go deeper");
});

test("a list of more than a million items shows its first million, and says so", async () => {
  const tree = await stateOf(`{"items": [${"0,".repeat(1_200_000)}0]}`);
  expect(tree.row("state.json", "items").facts[0]).toMatch(/^1,000,000 items shown/);
});
