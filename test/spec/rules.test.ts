import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { EXTERNAL_AGENT, FLEET_AGENT, OPERATOR_AGENT } from "../../src/runtime/typescript/event.js";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { parseSpec } from "../../src/spec/parse.js";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";
import { markedIn, placesOf, specWith } from "./marked.js";

const OWN = `"writers": ["writer"], "concurrency": "single-writer"`;
const SHARED = `"writers": ["*"], "concurrency": "locked"`;
const APPENDED = `"writers": ["writer"], "concurrency": "append-only"`;
const WARNINGS =
  /^(no-writer|no-reader|unused-agent|ignored-field|mixed-concerns|body-in-payload|secret-in-history|overwritten-knowledge|needless-lock)$/;
const THINGS = `"research": { "type": "object" }, "draft": { "type": "string" }, "images": { "type": "array" }`;
const payload = (fields) => `{ "schema": { "type": "object", "properties": { ${fields} } } }`;

// Each marked line must get its finding, and no other line any: the unmarked ones are the near misses.
const CASES: Record<string, string> = {
  syntax: specWith(`"a": { "file": "a.json" "concurrency": "read-only" } // ← syntax`),
  "not an object": `\n[] // ← syntax`,
  "spec-version": `{\n"specVersion": 2, // ← spec-version\n"later": true }`,
  "unknown-field": specWith(
    `"a": { "file": "a.json", ${OWN},
      "lifetme": "run" }, // ← unknown-field
    "b": { "file": "b.json", "writers": ["writer"],
      "concurency": "single-writer" }, // ← unknown-field
    "c": { "file": "c.json", "concurrency": "single-writer",
      "writer": ["writer"] } // ← unknown-field`,
    `"colour": "red", // ← unknown-field
    "locks": { "backoffMs": { "maximum": 5 } } // ← unknown-field`,
  ),
  "invalid-field": specWith(
    `"a": { "file": "a.json" }, // ← invalid-field
    "b": { "file": "b.json", "concurrency": "Read_Only" }, // ← invalid-field
    "c": { "file": "c.json", "concurrency": "single-writer", "writers": "writer" }, // ← invalid-field
    "d": { "file": "d.json", "concurrency": "read-only", "writers": ["writer"] }, // ← invalid-field
    "e": { "file": "e.md", "format": "text", "key": "e", ${OWN} }, // ← invalid-field
    "f": { "file": "f.png", "format": "binary", "schema": {}, ${OWN} }, // ← invalid-field
    "g": { "file": "g.md", "format": "text", "schema": { "type": "object" }, ${OWN} }, // ← invalid-field
    "h": { "file": "h/{run_id}.json", ${OWN} }, // ← invalid-field
    "i": { "file": "i\\\\i.json", ${OWN} }, // ← invalid-field
    "j": { "file": "j/", ${OWN} }, // ← invalid-field
    "k": { "file": "k.md", "format": "text", "schema": { "minLength": 1 }, ${OWN} }`,
    `"locks": { "leaseMs": "2000", // ← invalid-field
      "backoffMs": { "initial": 50 } } // ← invalid-field`,
  ),
  "ignored-field": specWith(
    `"a": { "file": "{run}/a.json", "lifetime": "persistent", ${OWN} } // ← ignored-field`,
    `"generate": [{ "language": "python", "out": "x", "importExtension": "js" }] // ← ignored-field`,
  ),
  "duplicate-key": specWith(`"a": { "file": "a.json", ${OWN} },
    "a": { "file": "b.json", ${OWN}, // ← duplicate-key
      "file": "c.json" } // ← duplicate-key`),
  "invalid-name": specWith(
    `"__proto__": { "file": "a.json", ${OWN} }, // ← invalid-name
    "": { "file": "b.json", ${OWN} }, // ← invalid-name
    "constructor": { "file": "c.json", ${OWN} },
    "résumé": { "file": "d.json", ${OWN} }`,
    `"events": { "types": { "started": {} } } // ← invalid-name`,
  ),
  "unknown-agent": specWith(
    `"a": { "file": "a.json", "concurrency": "single-writer", "writers": ["writer"], "readers": ["editor",
      "wirter", // ← unknown-agent
      "constructor"] } // ← unknown-agent`,
    `"memory": { "m": { "writers": ["nobody"] } } // ← unknown-agent`,
  ),
  "multi-writer-unlocked": specWith(`"a": { "file": "a.json", "writers": ["writer", "editor"],
      "concurrency": "single-writer" }, // ← multi-writer-unlocked
    "b": { "file": "b.json", "writers": ["*"], "concurrency": "single-writer" }, // ← multi-writer-unlocked
    "c": { "file": "c.json", "writers": ["writer", "writer"], "concurrency": "single-writer" }`),
  "path-escapes-root": specWith(
    `"a": { "file": "../a.json", ${OWN} }, // ← path-escapes-root
    "b": { "file": "/srv/b.json", ${OWN} }, // ← path-escapes-root
    "c": { "file": "C:\\\\c.json", ${OWN} }, // ← path-escapes-root
    "d": { "file": "x/../../d.json", ${OWN} }, // ← path-escapes-root
    "e": { "file": "..e.json", ${OWN} }`,
    `"events": { "file": "../log.jsonl" } // ← path-escapes-root`,
  ),
  "path-collision": specWith(
    `"a": { "file": "./Brief.json", ${OWN} }, // ← path-collision
    "b": { "file": "state.json", "key": "b", ${OWN} },
    "c": { "file": "state.json", "key": "c", ${OWN} },
    "d": { "file": "state.json", "key": "b", ${OWN} }, // ← path-collision
    "e": { "file": "state.json", ${OWN} }, // ← path-collision
    "f": { "file": "out/{name}.json", ${OWN} },
    "g": { "file": "out/x.json", ${OWN} }, // ← path-collision
    "h": { "file": "out/x.md", ${OWN} },
    "i": { "file": "out/deep/x.json", ${OWN} },
    "p": { "file": "res/{run}/p.json", ${OWN} },
    "q": { "file": "res/images/{name}", ${OWN} },
    "r": { "file": "res/latest/p.json", ${OWN} }, // ← path-collision
    "j": { "file": "out", ${OWN} }, // ← path-collision
    "k": { "file": "state.json/k", ${OWN} }, // ← path-collision
    "l": { "file": "events.jsonl", ${APPENDED} }, // ← path-collision
    "m": { "file": ".fleet/run", ${OWN} }, // ← path-collision
    "n": { "file": "state.json.lock", ${OWN} }, // ← path-collision
    "o": { "file": "out/{name}", ${OWN} } // ← path-collision`,
    `"generate": [{ "language": "python", "out": "x" },
      { "language": "typescript", "out": "./x" }] // ← path-collision`,
  ),
  "unsupported-schema": specWith(
    `"a": { "file": "a.json", ${OWN}, "initial": 1, "schema": { "type": "object", "properties": {
      "if": { "const": { "tsType": 1 } },
      "b": { "tsType": "any" }, // ← unsupported-schema
      "c": { "$ref": "other.json" }, // ← unsupported-schema
      "d": { "$ref": "#/$defs/Stpe" }, // ← unsupported-schema
      "e": { "type": "str" }, // ← unsupported-schema
      "f": "string", // ← unsupported-schema
      "g": { "type": "string", "nullable": true }, // ← unsupported-schema
      "h": { "minLenght": 1 }, // ← unsupported-schema
      "i": { "const": 9007199254740993 }, // ← unsupported-schema
      "j": { "pattern": "(" } } } }, // ← unsupported-schema
    "b": { "file": "b.json", ${OWN}, "initial": ["x"], "schema": { "$ref": "#/$defs/Outer" } },
    "c": { "file": "c.json", ${OWN}, "schema": { "$defs": { "Inner": {} } } } // ← unsupported-schema`,
    `"events": {
      "fields": { "model": { "contains": {} } }, // ← unsupported-schema
      "types": { "t": { "schema": { "if": {} } } } }, // ← unsupported-schema
    "$defs": { "Step": {}, "Outer": { "items": { "$ref": "#/$defs/Odd" } },
      "Odd": { "pattern": "(" }, // ← unsupported-schema
      "Loop": { "$ref": "#/$defs/Loop" } } // ← unsupported-schema`,
  ),
  "initial-invalid": specWith(
    `"a": { "file": "a.json", ${OWN}, "schema": { "items": { "$ref": "#/$defs/Step" } }, "initial": ["plan",
      "paln"] }, // ← initial-invalid
    "b": { "file": "b.json", ${OWN}, "schema": { "required": ["x"] }, "initial": {} }, // ← initial-invalid
    "c": { "file": "c.json", ${OWN}, "schema": { "type": "string" }, "initial": null }, // ← initial-invalid
    "d": { "file": "d.md", "format": "text", ${OWN}, "initial": 1 }, // ← initial-invalid
    "e": { "file": "e.md", "format": "text", ${OWN}, "schema": { "minLength": 1 }, "initial": "" }, // ← initial-invalid
    "f": { "file": "f.png", "format": "binary", ${OWN}, "initial": "" }, // ← initial-invalid
    "g": { "file": "g.jsonl", ${APPENDED}, "schema": { "type": "object" }, "initial": {} }, // ← initial-invalid
    "h": { "file": "h.jsonl", ${APPENDED}, "schema": { "type": "object" }, "initial": [1] }, // ← initial-invalid
    "i": { "file": "i.jsonl", ${APPENDED}, "schema": { "type": "object" }, "initial": [] },
    "j": { "file": "j.json", ${OWN}, "initial": 9007199254740993 }, // ← initial-invalid
    "k": { "file": "k.json", ${OWN}, "initial": [1e999] }, // ← initial-invalid
    "l": { "file": "l.json", ${OWN}, "initial": 1000000000000000000000001 }, // ← initial-invalid
    "m": { "file": "m.json", ${OWN}, "initial": [9007199254740991, 1e30] },
    "n": { "file": "n.json", ${OWN}, "schema": { "required": ["__proto__"] }, "initial": { "__proto__": 1 } }`,
    `"$defs": { "Step": { "enum": ["plan"] } }`,
  ),
  "unsafe-reset": specWith(`"a": { "file": "a.json", "concurrency": "read-only", "lifetime": "run" }, // ← unsafe-reset
    "b": { "file": "b.jsonl", ${APPENDED}, "lifetime": "run" }, // ← unsafe-reset
    "c": { "file": "{run}/c.jsonl", ${APPENDED}, "lifetime": "run" }`),
  "no-writer and no-reader": specWith(`"a": { "file": "a.json", "concurrency": "locked" }, // ← no-writer
    "b": { "file": "b.json", ${OWN}, "readers": [] }, // ← no-reader
    "c": { "file": "c.json", ${OWN}, "readers": ["writer"] }`),
  "unused-agent": `{ "specVersion": 1, "name": "test", "agents": { "writer": {}, "editor": {},
    "idle": {} }, // ← unused-agent
    "state": { "a": { "file": "a.json", ${OWN}, "readers": ["editor"] } } }`,

  "mixed-concerns": specWith(`"all": { "file": "all.json", ${SHARED}, // ← mixed-concerns
      "initial": { "draft": "" }, "schema": { "properties": { ${THINGS}, "errors": { "type": "array" } } } },
    "two": { "file": "two.json", "writers": ["writer", "editor"], "concurrency": "locked",
      "schema": { "properties": { ${THINGS}, "errors": { "type": "array" } } } },
    "progress": { "file": "progress.json", ${SHARED}, "schema": { "properties": {
      "completed": { "type": "array" }, "pending": { "type": "array" }, "failedSteps": { "type": "array" },
      "errors": { "type": "object" }, "owner": { "type": "string" }, "tokens": { "type": "integer" } } } },
    "board": { "file": "board.json", ${SHARED}, "schema": { "properties": {
      ${["ideas", "next", "doing", "shipped"].map((name) => `"${name}": { "type": "array", "items": { "type": "string" } }`)} } } }`),
  "body-in-payload": specWith(
    "",
    `"events": { "fields": { "model": { "type": "string" },
      "systemPrompt": { "type": "string" } }, // ← body-in-payload
    "types": {
      "a": { "schema": { "required": ["prompt"], "properties": { "prompt": { "type": "string" } } } }, // ← body-in-payload
      "b": ${payload(`"messages": { "type": "array" }`)}, // ← body-in-payload
      "c": { "schema": { "$ref": "#/$defs/Page" } }, // ← body-in-payload
      "d": ${payload(`"prompt_tokens": { "type": "integer" }, "content_type": { "type": "string" }, "message": { "type": "string" }`)},
      "e": ${payload(`"prompt": { "type": "string", "maxLength": 200 }, "response": { "enum": ["yes"] }, "messages": { "type": "integer" }`)}
    } },
    "$defs": { "Page": { "properties": { "html": { "type": "string" } } } }`,
  ),
  "secret-in-history": specWith(
    `"credentials": { "file": "a.json", ${OWN} }, // ← secret-in-history
    "b": { "file": "b.json", ${OWN}, "schema": { "items": { "$ref": "#/$defs/Account" } } }, // ← secret-in-history
    "c": { "file": ".env", "format": "text", "concurrency": "read-only" }, // ← secret-in-history
    "secrets": { "file": "d.json", "key": "d", ${OWN}, "history": "hashes" },
    "password": { "file": "d.json", "key": "e", ${OWN} },
    "tokens": { "file": "f.json", ${OWN}, "schema": { "properties": { "max_tokens": { "type": "integer" }, "key": {},
      "hasApiKey": { "type": "boolean" }, "password_changed_at": { "type": "string" }, "secretary": {} } } }`,
    `"$defs": { "Account": { "properties": { "openaiAPIKey": { "type": "string" } } } }`,
  ),
  "overwritten-knowledge":
    specWith(`"lessons": { "file": "a.json", ${OWN}, "lifetime": "run" }, // ← overwritten-knowledge
    "b": { "description": "What worked, for future runs.", "file": "b.json", ${OWN}, "lifetime": "run" }, // ← overwritten-knowledge
    "learnings": { "file": "c.json", ${OWN} },
    "workingMemory": { "file": "d.json", ${OWN}, "lifetime": "run" },
    "lesson_plan": { "description": "Reset between runs.", "file": "e.json", ${OWN}, "lifetime": "run" }`),
  "needless-lock":
    specWith(`"a": { "file": "a.json", "writers": ["writer"], "concurrency": "locked" }, // ← needless-lock
    "b": { "file": "b.json", "writers": ["crawler"], "concurrency": "locked" },
    "c": { "file": "c.json", "writers": ["writer", "editor"], "concurrency": "locked" },
    "d": { "file": "d.json", "writers": ["writer"], "concurrency": "versioned" }`),
};

function validate(folder: string) {
  const { status, stdout } = fleetstate(folder, ["validate", "--json"]);
  return { status, findings: JSON.parse(stdout).findings };
}

describe.each(Object.entries(CASES))("%s", (_name, text) => {
  test("is reported at its line, and near misses are not", () => {
    const { status, findings } = validate(workspace({ "state-spec.json": text }));
    expect(placesOf(findings)).toEqual(markedIn(text));
    for (const { rule, severity } of findings) expect(severity).toBe(WARNINGS.test(rule) ? "warning" : "error");
    expect(status).toBe(findings.some(({ severity }) => severity === "error") ? 1 : 0);
  });

  const { findings } = parseSpec(text, "spec");
  const fixes = findings.flatMap((finding) => (finding.fixes ?? []).map((fix) => ({ finding, ...fix })));
  test.each(fixes)("line $finding.line is mended by $title", ({ finding, edits }) => {
    const after = parseSpec(editedText(text, edits), "spec").findings;
    const count = (all) => all.filter(({ rule }) => rule === finding.rule).length;
    expect(count(after)).toBeLessThan(count(findings));
    const newErrors = after.filter(({ rule, severity }) => severity === "error" && rule !== finding.rule);
    expect(newErrors).toEqual([]);
  });
});

test.each([
  ["unknown-field", 'Change to "lifetime"'],
  ["invalid-field", 'Change to ["writer"]'],
  ["unknown-agent", 'Change to "writer"'],
  ["multi-writer-unlocked", 'Make it "locked"'],
  ["path-collision", 'Change to "a.json"'],
  ["unsupported-schema", 'Change to "#/$defs/Step"'],
  ["unsafe-reset", "Give each run its own file"],
  ["mixed-concerns", "Split it into a piece for each field"],
  ["body-in-payload", "Limit it to 500 characters"],
  ["secret-in-history", "Keep only hashes in history"],
  ["overwritten-knowledge", "Move it to a memory collection"],
  ["needless-lock", 'Make it "single-writer"'],
])("%s offers: %s", (name, title) => {
  const fixes = parseSpec(CASES[name], "spec").findings.flatMap((finding) => finding.fixes ?? []);
  expect(fixes.map((fix) => fix.title)).toContain(title);
});

test("the example has no findings at all", () => {
  expect(validate(packagePath("examples", "blog-autopilot"))).toEqual({ status: 0, findings: [] });
});

test("a link that leads out of the root is found", () => {
  const text = specWith(`"a": { "file": "out/a.json", ${OWN} } // ← path-escapes-root`);
  const folder = workspace({ "state-spec.json": text });
  symlinkSync(workspace(), join(folder, "out"));
  expect(placesOf(validate(folder).findings)).toEqual(markedIn(text));
});

describe("a spec as people save it", () => {
  const text = CASES["unknown-agent"].replace('"test"', '"café"');
  test.each([
    ["a BOM", `\uFEFF${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
  ])("with %s reads as a clean one does", (_name, content) => {
    expect(placesOf(validate(workspace({ "state-spec.json": content })).findings)).toEqual(markedIn(text));
  });

  test("may hold U+FFFD in its own right", () => {
    const marked = `\uFEFF// \uFFFD\n`;
    const findingsOf = (bytes: Buffer) => validate(workspace({ "state-spec.json": bytes })).findings;
    expect(findingsOf(Buffer.from(marked + text, "utf16le"))).toEqual(
      expect.not.arrayContaining([expect.objectContaining({ rule: "syntax" })]),
    );
    expect(findingsOf(Buffer.concat([Buffer.from(marked), Buffer.from(text, "latin1")]))[0]).toMatchObject({ line: 4 });
  });

  test("in Latin-1 is told where it would be misread", () => {
    const [first] = validate(workspace({ "state-spec.json": Buffer.from(text, "latin1") })).findings;
    expect(first).toMatchObject({ line: 3, message: expect.stringContaining("Save the spec as UTF-8") });
  });
});

test.each([
  ["too large", " ".repeat(4_000_001), /4 MB at most/],
  ["too deep", "[".repeat(100_000), /deeper than 200 levels/],
])("a spec that is %s is refused", (_name, text, message) => {
  const { status, stdout, stderr } = fleetstate(workspace({ "state-spec.json": text }), ["validate"]);
  expect(status).toBe(1);
  expect(stdout + stderr).toMatch(message);
});

test("no slip of the hand makes the parser throw", () => {
  const text = readFileSync(packagePath("examples", "blog-autopilot", "state-spec.json"), "utf8");
  const values = [...text.matchAll(/(?<=: )("[^"]*"|\d+|\[[^[\]{}]*\]|\{[^[\]{}]*\})/g)];
  expect(values.length).toBeGreaterThan(50);
  for (const [turn, { index, 0: old }] of values.entries()) {
    for (const value of ["null", "[[]]", "{}", "-1", "", '""'].filter((_value, at) => at % 2 === turn % 2)) {
      const { findings } = parseSpec(text.slice(0, index) + value + text.slice(index + old.length), "spec");
      if (value === "") expect(findings[0].rule).toBe("syntax");
    }
  }
});

test.each([EXTERNAL_AGENT, FLEET_AGENT, OPERATOR_AGENT])("no agent can take the runtime's own name %s", (name) => {
  const { findings } = parseSpec(JSON.stringify({ specVersion: 1, name: "a", agents: { [name]: {} } }), "");
  expect(findings.map(({ rule }) => rule)).toContain("invalid-name");
});
