import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { defaultsOf, editsToAdopt, newPiece, QUESTIONS } from "../../src/spec/design/defaults.js";
import { designPage } from "../../src/spec/design/design-page.js";
import { layOutDiagram, ROW } from "../../src/spec/design/diagram-layout.js";
import { filesOf } from "../../src/spec/design/diagram.js";
import { grantEdits } from "../../src/spec/design/grants.js";
import { mermaidOf } from "../../src/spec/design/mermaid.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { parseSpec } from "../../src/spec/parse.js";

const BLOG = readFileSync(packagePath("examples/blog-autopilot/state-spec.json"), "utf8");
const blog = parseSpec(BLOG, "");
const specOf = (parts: object) => parseSpec(JSON.stringify({ specVersion: 1, name: "demo", ...parts }), "").spec;

test("the diagram groups pieces by file, and tells the kinds of state and the contended files", () => {
  const lines = filesOf(blog.spec).map(({ file, holders, contended }) => {
    return `${file}${contended ? "!" : ""}: ${holders.map(({ name, sharing }) => `${name} ${sharing}`).join(", ")}`;
  });
  expect(lines).toEqual([
    "brief.json: brief read-only",
    "state.json!: progress committed, outline committed",
    "results/research.json: research committed",
    "results/article.md: article committed",
    "results/images/{run}/{name}: images committed",
    "results/reviews.jsonl!: reviews committed",
    "private/writer/notes.json: notes private",
    "undefined: lessons memory",
  ]);
});

test("a file is contended when two agents each own one of its keys", () => {
  const keyed = (file: string, key: string) => ({ file, key, writers: [key], concurrency: "single-writer" });
  const spec = specOf({ agents: { a: {}, b: {} }, state: { a: keyed("s.json", "a"), b: keyed("./s.json", "b") } });
  expect(filesOf(spec)).toMatchObject([{ file: "s.json", contended: true, writers: ["a", "b"] }]);
});

test("agents never overlap in the diagram, and all fit in its height", () => {
  const names = Array.from({ length: 30 }, (_, index) => `agent${index}`);
  const agents = Object.fromEntries([...names, "idle"].map((name) => [name, {}]));
  const layout = layOutDiagram(specOf({ agents, state: { s: { file: "s", writers: names, concurrency: "locked" } } }));
  const band = layout.bands[0]!;
  const tops = band.writers.agents.map(({ top }) => top);
  expect(tops.filter((top, index) => top + ROW <= (tops[index + 1] ?? band.height))).toHaveLength(30);
  expect(layout.unnamed).toEqual(["idle"]);
});

test("a long diagram repeats its agents in bands, and can show one agent's files alone", () => {
  const piece = (at: number) => ({
    file: `${at}`,
    writers: ["a"],
    readers: [at < 3 ? "b" : "a"],
    concurrency: "locked",
  });
  const state = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`p${at}`, piece(at)]));
  const spec = specOf({ agents: { a: {}, b: {} }, state });
  const summary = (agent?: string) =>
    layOutDiagram(spec, agent).bands.map(
      ({ files, writers }) => `${files.length} ${writers.agents.map(({ name }) => name)}`,
    );
  expect([summary(), summary("b")]).toEqual([["12 a", "12 a", "6 a"], ["3 a"]]);
});

test.each([
  ["research", "readers", "illustrator", true, { readers: ["writer", "editor", "illustrator"] }],
  ["research", "readers", "*", true, { readers: ["*"] }],
  ["article", "readers", "*", false, { readers: ["writer"] }],
  ["article", "readers", "editor", false, { readers: ["orchestrator", "researcher", "writer", "illustrator"] }],
  ["progress", "writers", "writer", false, { writers: ["orchestrator", "researcher", "illustrator", "editor"] }],
  ["brief", "writers", "editor", true, { writers: ["editor"], concurrency: "single-writer" }],
] as const)("a grant on %s: %s %s %s", (name, list, agent, granted, expected) => {
  const edits = grantEdits(blog.spec, blog.written, { path: ["state", name], list, agent, granted });
  expect(parseSpec(editedText(BLOG, edits), "").spec.state[name]).toEqual({ ...blog.spec.state[name], ...expected });
});

test("a new piece takes the answers, else what most pieces do, and a file of its own", () => {
  expect(newPiece(blog.spec, "Research", defaultsOf(blog.spec, { history: "hashes" }))).toEqual({
    file: "results/Research-2.json",
    concurrency: "single-writer",
    lifetime: "run",
    history: "hashes",
  });
  const blank = specOf({});
  expect(newPiece(blank, "../{run}", defaultsOf(blank, {}))).toEqual({
    file: "results/run.json",
    concurrency: "single-writer",
  });
});

test("applying any answer to the existing pieces leaves the spec free of errors", () => {
  const changed = QUESTIONS.flatMap((question) =>
    question.answers.map(({ value }) => {
      const edits = editsToAdopt(blog.spec, question, value);
      expect(parseSpec(editedText(BLOG, edits), "").findings.filter(({ severity }) => severity === "error")).toEqual(
        [],
      );
      return `${value} ${edits.length}`;
    }),
  );
  expect(changed.join()).toBe("persistent 5,run 0,single-writer 0,versioned 1,locked 1,full 1,hashes 7");
});

test("the design page lists agents, pieces, fields, locks, events and memory", () => {
  const page = designPage(blog.spec);
  expect(page.match(/^## .*/gm)?.join()).toBe("## Agents,## State,## Locks,## Events,## Memory,## Shared schemas");
  expect(page).toContain("| findings\\[\\].confidence | Number, minimum 0, maximum 1 | no |  |");
  expect(page).toContain("| results/reviews.jsonl | editor, researcher |");
  expect(page).toContain("### tool_called, version 1");
});

test("markup in a user's text stays text, in the page and in its diagram", () => {
  const hostile = '"]) <b>|`[x](y)%%{a}';
  const piece = {
    file: "a.json",
    description: "- x\n```\n# y",
    writers: [hostile],
    readers: ["end"],
    concurrency: "locked",
  };
  const spec = specOf({ agents: { [hostile]: {}, end: {} }, state: { [hostile]: piece } });
  const label = "#34;#93;) #60;b#62;#124;#96;#91;x#93;(y)#37;#37;{a}";
  expect(mermaidOf(spec)).toBe(`flowchart LR
  agent0(["${label}"])
  agent1(["end"])
  subgraph file0["a.json"]
    piece0_0["${label} (committed)"]
  end
  agent0 --> piece0_0
  piece0_0 -.-> agent1`);
  expect(designPage(spec)).toContain('### "\\]) \\<b\\>\\|\\`\\[x\\](y)%%{a}\n\n\\- x \\`\\`\\` \\# y\n');
});

test.each([
  ["1. plan.json", "1#46; plan.json"],
  ["- plan.json", "#45; plan.json"],
  ["sites/www.acme.example.json", "sites/www#46;acme.example.json"],
])("the file %s is no list or link to Mermaid", (file, label) => {
  const spec = specOf({ agents: {}, state: { plan: { file, concurrency: "read-only" } } });
  expect(mermaidOf(spec)).toContain(`subgraph file0["${label}"]`);
});

test("the diagram and the design page have the sections", () => {
  const spec = specOf({
    agents: { a: {}, b: {} },
    tasks: { writers: ["a"], result: { type: "string" } },
    knowledge: { settle: "arbiter", arbiter: "b", predicates: { "a|b": { values: "one", required: true } } },
    phases: { states: { 'x"]': { next: { done: ["b"], gone: ["*"] } }, done: {} } },
    handoffs: { routes: [{ from: ["a"], to: ["b"] }] },
  });
  expect(filesOf(spec)[0]!.holders.map(({ name, writers, readers }) => `${writers} > ${name} > ${readers}`)).toEqual([
    "a > task board > *",
    "* > knowledge graph > *",
    "* > phase > *",
    "a > handoffs > b",
  ]);
  const page = designPage(spec);
  expect(page).toContain("| in_review | review |  | completed, failed, in_progress, pending |");
  expect(page).toContain("| a\\|b |  | one | Anything | b | every subject |");
  expect(page).toContain(
    'node0["x#34;#93;"]\n  node1(["done"])\n  style node0 stroke-width:3px\n  node0 -->|"b"| node1\n```',
  );
  expect(page).toContain("| 4,000 tokens | 3 | 3 | run | none |");
});
