import { expect, test } from "vitest";
import { buildManifest } from "../../src/codegen/manifest.js";
import { removeEdits, renameEdits } from "../../src/spec/edits/rename.js";
import { nameAt } from "../../src/spec/edits/name-at.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { parseSpec } from "../../src/spec/parse.js";
import { piecesOf } from "../../src/spec/pieces.js";
import { markedIn, placesOf, specWith } from "./marked.js";

const OWN = `"writers": ["writer"], "concurrency": "single-writer"`;
const ALL_ON = `"tasks": {}, "knowledge": {}, "phases": {}, "handoffs": {},`;

// Each marked line must get its finding, and no other line any.
test.each(
  Object.entries({
    "pieces that look like the sections'": specWith(
      `"tasks": { "file": "tasks.json", ${OWN} }, "jobs": { "file": "tasks/{name}.json", ${OWN} },
      "phase": { "file": "phase.json", ${OWN} }, "handoffs": { "file": "handoffs/{run}/{name}.jsonl", ${OWN} }`,
      ALL_ON,
    ),
    agents: specWith(
      "",
      `"tasks": { "readers": ["wirter"] }, // ← unknown-agent
      "knowledge": { "arbiter": "*", // ← unknown-agent
        "predicates": { "is": { "values": "one", "settle": "arbiter", "arbiter": "edtior" } } }, // ← unknown-agent
      "phases": { "states": { "a": { "next": { "a": ["*", "writer",
        "nobody"] } } } }, // ← unknown-agent
      "handoffs": { "routes": [{ "from": ["writer"] },
        { "to": ["crawlr"] }] } // ← unknown-agent`,
    ),
    paths: specWith(
      `"facts": { "file": "coordination/{run}/phase.json", ${OWN} } // ← path-collision`,
      `"phases": {},
      "knowledge": {
        "file": "brief.json" }, // ← path-collision
      "memory": { "lessons": { "writers": ["writer"],
        "file": "../lessons.jsonl" } }, // ← path-escapes-root
      "handoffs": {
        "folder": "/tmp" } // ← path-escapes-root`,
    ),
    schemas: specWith(
      "",
      `"tasks": { "result": { "type": "object",
        "if": {} } }, // ← unsupported-schema
      "knowledge": { "predicates": { "is": {
        "schema": { "$ref": "#/$defs/Missing" } } } } // ← unsupported-schema`,
    ),
    names: specWith(
      `"@tasks": { "file": "a.json", ${OWN} } // ← invalid-name`,
      `"tasks": {}, "knowledge": { "predicates": {
        " ": {} } }, // ← invalid-name
      "events": { "types": { "phase_changed": {},
        "task_moved": {} } } // ← invalid-name`,
    ),
    "an agent that only a section uses": `{ "specVersion": 1, "name": "test", "agents": { "a": {}, "b": {},
      "idle": {} }, // ← unused-agent
      "handoffs": { "routes": [{ "from": ["a"], "to": ["b"] }] } }`,
  }),
)("the rules cover the sections: %s", (_name, text) => {
  const { findings } = parseSpec(text, "spec");
  expect(placesOf(findings)).toEqual(markedIn(text));
  for (const { message, fixes = [] } of findings) {
    for (const { edits } of fixes)
      expect(parseSpec(editedText(text, edits), "spec").findings.map((each) => each.message)).not.toContain(message);
  }
});

const MENTIONS = specWith(
  "",
  `"memory": { "lessons": { "writers": ["editor"], "pieces": ["brief"] } },
  "tasks": { "writers": ["editor"], "initial": "open", "input": { "$ref": "#/$defs/Job" }, "statuses": {
    "open": { "kind": "ready", "next": ["taken"] }, "taken": { "kind": "active", "next": ["done", "open"] }, "done": { "kind": "done" } } },
  "knowledge": { "arbiter": "editor" },
  "phases": { "states": { "draft": { "next": { "draft": ["editor"], "final": ["writer", "editor"] } }, "final": {} } },
  "handoffs": { "routes": [{ "from": ["editor"], "to": ["writer", "editor"] }], "private": ["brief"] },
  "$defs": { "Job": {} }`,
);

test.each(["agents.editor", "state.brief", "tasks.statuses.open", "phases.states.draft", "$defs.Job"])(
  "renaming %s renames it wherever a section names it",
  (place) => {
    const { written, findings } = parseSpec(MENTIONS, "spec");
    expect(findings).toEqual([]);
    const path = place.split(".");
    const mention = new RegExp(`(?<=["/])${path.at(-1)}(?=")`, "g");
    expect(editedText(MENTIONS, renameEdits(written, path, "other"))).toBe(MENTIONS.replace(mention, "other"));
    for (const { index } of MENTIONS.matchAll(mention)) expect(nameAt(MENTIONS, written, index)?.path).toEqual(path);
  },
);

test("a removed agent leaves every section, and a definition that one uses stays", () => {
  const { written } = parseSpec(MENTIONS, "spec");
  expect(editedText(MENTIONS, removeEdits(written, ["agents", "editor"]))).not.toContain("editor");
  expect(() => removeEdits(written, ["$defs", "Job"])).toThrow('"Job" is used by "tasks"');
});

test("implied pieces follow the declared ones, and `mayRollback` reaches the tasks and the phase", () => {
  const text = specWith("", ALL_ON).replace('"writer": {}', '"writer": { "mayRollback": true }');
  const { spec } = parseSpec(text.replace('"tasks": {}', '"tasks": { "writers": ["editor"] }'), "spec");
  expect(Object.keys(piecesOf(spec)).join(" ")).toMatch(/^brief( @[\w/]+){4,}$/);
  const restorable = buildManifest(spec).pieces.flatMap(({ name, restorers }) =>
    restorers ? [[name, restorers]] : [],
  );
  expect(restorable).toEqual([
    ["@tasks", ["writer"]],
    ["@phase", ["writer"]],
  ]);
});
