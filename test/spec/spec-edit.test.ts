import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJsonTree, valueOf } from "../../src/base/json-tree.js";
import { canonicalJson, cloneJson, isObject, setOwn } from "../../src/runtime/typescript/json-value.js";
import { editedText, type SpecEdit, textEditsFor } from "../../src/spec/edits/spec-edit.js";

const set = (path, value): SpecEdit => ({ op: "set", path, value });
const remove = (...path): SpecEdit => ({ op: "remove", path });
const long = "x".repeat(150);

test.each<[string, string, SpecEdit[], string]>([
  ["a value changes in place", `{ "a" :1 /* c */ }`, [set(["a"], 2)], `{ "a" :2 /* c */ }`],
  ["a one-line object stays one", `{ "a": 1 }`, [set(["b"], { c: [1] })], `{ "a": 1, "b": { "c": [1] } }`],
  ["a line that grows too long is opened up", `{ "a": 1 }`, [set(["b"], long)], `{\n  "a": 1,\n  "b": "${long}"\n}`],
  ["a list is appended to at its length", `["a"]`, [set([1], "b"), set([2], "c")], `["a", "b", "c"]`],
  ["a comment stays on its line", `{\n  "a": 1 // a\n}`, [set(["b"], 2)], `{\n  "a": 1, // a\n  "b": 2\n}`],
  ["trailing commas continue", `{\n  "a": 1,\n}`, [set(["b"], 2)], `{\n  "a": 1,\n  "b": 2,\n}`],
  [
    "parents are made, with the file's tabs and line endings",
    `\uFEFF{\r\n\t"a": 1\r\n}\r\n`,
    [set(["agents", "writer", "external"], true)],
    `\uFEFF{\r\n\t"a": 1,\r\n\t"agents": {\r\n\t\t"writer": { "external": true }\r\n\t}\r\n}\r\n`,
  ],
  ["an empty text gets an object", "", [set(["name"], "x")], `{\n  "name": "x"\n}\n`],
  ["the comment before a removed field stays", `{\n  "a": 1, // a\n  "b": 2\n}`, [remove("b")], `{\n  "a": 1 // a\n}`],
  ["so does its own", `{\n  "a": 1, // a\n  "b": 2\n}`, [remove("a")], `{\n  // a\n  "b": 2\n}`],
  ["the first item goes", `["a", "b"]`, [remove(0)], `["b"]`],
  ["the only field goes", `{\n  "a": 1,\n}`, [remove("a")], `{}`],
  ["a blank line between groups stays", `[\n  1,\n  2,\n\n  3\n]`, [remove(1)], `[\n  1,\n\n  3\n]`],
  ["both of two equal keys go", `{ "a": 1, "b": 2, "a": 3 }`, [remove("a")], `{ "b": 2 }`],
  ["what is absent is left so", `{ "a": 1 }`, [remove("b", "c")], `{ "a": 1 }`],
  [
    "setting a whole list changes only what differs",
    `[\n  "a", // a\n  // c\n  "c"\n]`,
    [set([], ["a", "b", "c"])],
    `[\n  "a", // a\n  "b",\n  // c\n  "c"\n]`,
  ],
  ["__proto__ is a key", `{ "a": 1 }`, [set(["__proto__", "x"], 1)], `{ "a": 1, "__proto__": { "x": 1 } }`],
  ["a key is renamed", `{ "a": /* c */ 1 }`, [{ op: "rename", path: ["a"], name: 'b"' }], `{ "b\\"": /* c */ 1 }`],
])("%s", (_name, text, edits, expected) => {
  expect(editedText(text, edits)).toBe(expected);
});

test("changes far apart are separate and small", () => {
  const text = `{ "a": "old", "b": { "x": 1 }, "c": [1] }`;
  expect(textEditsFor(text, [set(["c", 1], 2), set(["a"], "new")])).toEqual([
    { offset: 8, length: 3, content: "new" },
    { offset: 38, length: 0, content: ", 2" },
  ]);
});

test.each<[string, SpecEdit, RegExp]>([
  [`{\n "a": 1 "b": 2 }`, set(["a"], 2), /syntax error on line 2/],
  [`{ "a": 1, "b": 2 }`, { op: "rename", path: ["a"], name: "b" }, /"b" is already there/],
  [`{ "a": [] }`, set(["a", 1], 0), /a\[1\] is past the end/],
])("an edit that would lose something is refused: %s", (text, edit, message) => {
  expect(() => textEditsFor(text, [edit])).toThrow(message);
});

describe("for any layout and any edits", () => {
  const name = fc.constantFrom("a", "b", "c", "__proto__", "constructor", "é😀", "é😁");
  const { json } = fc.letrec<any>((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 0, 1.5, "", "// no", "/* , */", "y".repeat(70)),
      fc.array(tie("json"), { maxLength: 4 }),
      fc.array(fc.tuple(name, tie("json")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));

  /** Prints a value with random gaps, and notes which containers each comment is inside. */
  function scatter(root, choices: Iterator<number>, eol: string) {
    const comments: { text: string; inside: object[] }[] = [];
    const gap = (inside) => {
      const id = `#${comments.length}#`;
      const gaps = [
        "",
        "",
        " ",
        " ",
        `${eol}  `,
        `${eol}${eol}\t`,
        `/*${id},:*/`,
        ` //${id}, ${eol}`,
        `/*${id}${eol}*/ `,
      ];
      const text = gaps[choices.next().value % gaps.length];
      if (text.includes(id)) comments.push({ text: text.trim(), inside });
      return text;
    };
    const print = (value, outer) => {
      if (typeof value !== "object" || value === null) return JSON.stringify(value);
      const inside = [...outer, value];
      const list = Array.isArray(value);
      const members = Object.entries(value).map(([key, each]) => {
        const label = list ? "" : `${JSON.stringify(key)}${gap(inside)}:${gap(inside)}`;
        return gap(inside) + gap(inside) + label + print(each, inside) + gap(inside);
      });
      const comma = members.length > 0 && choices.next().value % 3 === 0 ? "," : "";
      return (list ? "[" : "{") + members.join(",") + comma + gap(inside) + (list ? "]" : "}");
    };
    return { text: gap([]) + print(root, []) + gap([]), comments };
  }

  function containersIn(value, path: any[] = []) {
    if (typeof value !== "object" || value === null) return [];
    const inner = Object.entries(value).flatMap(([key, each]) =>
      containersIn(each, [...path, Array.isArray(value) ? Number(key) : key]),
    );
    return [{ path, value }, ...inner];
  }

  /** Makes a random edit to the plain value, and returns it. */
  function editPlainly(root, [where, which, op, key, value]): SpecEdit[] {
    const all = containersIn(root);
    const { path, value: owner } = all[where % all.length];
    const step = Array.isArray(owner) ? which % (owner.length + 1) : (Object.keys(owner)[which % 5] ?? key);
    if (op === "set") {
      setOwn(owner, step, cloneJson(value));
      return [set([...path, step], value)];
    }
    if (op === "remove") {
      if (Array.isArray(owner)) owner.splice(step, 1);
      else delete owner[step];
      return [remove(...path, step)];
    }
    if (!isObject(owner) || !Object.hasOwn(owner, step)) return [];
    if (op === "move") return [{ op, path: [...path, step], to: where % 3 }];
    if (Object.hasOwn(owner, key)) return [];
    setOwn(owner, key, owner[step]);
    delete owner[step];
    return [{ op: "rename", path: [...path, step], name: key }];
  }

  test("the value is right, and comments and line endings are kept", () => {
    const step = fc.tuple(fc.nat(), fc.nat(), fc.constantFrom("set", "remove", "rename", "move"), name, json);
    const property = fc.property(
      fc.tuple(json, json),
      fc.infiniteStream(fc.nat()),
      fc.constantFrom("\n", "\r\n"),
      fc.array(step, { maxLength: 5 }),
      ([a, b], choices, eol, steps) => {
        const model = cloneJson({ a, b });
        const scattered = scatter(model, choices, eol);
        const text = scattered.text + eol;
        const edits = steps.flatMap((each) => editPlainly(model, each));
        const result = editedText(text, edits);

        const { root, problems } = parseJsonTree(result, true);
        expect(problems).toEqual([]);
        expect(canonicalJson(valueOf(root!))).toBe(canonicalJson(model));
        const alive = new Set(containersIn(model).map(({ value }) => value));
        for (const comment of scattered.comments) {
          if (comment.inside.every((container) => alive.has(container))) expect(result).toContain(comment.text);
        }
        expect(result.replaceAll(eol, "")).not.toMatch(/[\r\n]/);
        if (edits.length === 0) expect(result).toBe(text);
        for (const { offset, length } of textEditsFor(text, edits)) {
          for (const cut of [offset, offset + length]) expect(text.slice(cut - 1, cut + 1)).not.toMatch(/\r\n|😀|😁/u);
        }
      },
    );
    fc.assert(property, { numRuns: 2000 });
  });
});

test("a moved property takes the comments inside it along, and the others stay", () => {
  const lines = ['  "a": { /* first */ "x": 1 }', '  "b": [\n    2 // second\n  ]', '  "c": 3'];
  const text = (...order: number[]) => `{\n${order.map((index) => lines[index]).join(",\n")}\n}`;
  const moved = (key: string, to: number) => editedText(text(0, 1, 2), [{ op: "move", path: [key], to }]);
  expect([moved("a", 2), moved("b", 0), moved("c", 3)]).toEqual([text(1, 2, 0), text(1, 0, 2), text(0, 1, 2)]);
});
