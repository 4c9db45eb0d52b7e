import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parsers } from "prettier/plugins/markdown";
import { describe, expect, test } from "vitest";
import { designPage } from "../../src/spec/design/design-page.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { openReader } from "../log/reading.js";
import { workspace } from "../support/workspace.js";
import { foreignLog, HOSTILE_SPEC, KEYED, LEAD, PHASE, PREDICATE } from "./hostile-fleet.js";
import { LIVE_CHARACTERS, name, spelt, text } from "./hostile-text.js";

describe("a log's matches", () => {
  test("are copied and exported as they were written", async () => {
    const { reader, folder } = await openReader({ "events.jsonl": foreignLog });
    const records = foreignLog.split("\n").slice(0, -2);
    await reader.exportTo(join(folder, "out"), "jsonl");
    for (const given of [(await reader.copyMatches()).text, readFileSync(join(folder, "out"), "utf8")])
      expect(given.trimEnd().split("\n")).toEqual(records);
  });

  test("keep to their cells in CSV, where none is a formula or acts on a terminal", async () => {
    const { reader, folder } = await openReader({ "events.jsonl": foreignLog });
    await reader.exportTo(join(folder, "out"), "csv", [`payload.${text("key")}`]);
    const csv = readFileSync(join(folder, "out"), "utf8").replaceAll("\r\n", "\n");
    const rows: string[][] = [[]];
    for (const [, quoted, bare, end] of csv.matchAll(/(?:"((?:[^"]|"")*)"|([^",\n]*))([,\n])/gy)) {
      rows.at(-1)!.push(quoted?.replaceAll('""', '"') ?? bare!);
      if (end === "\n") rows.push([]);
    }
    expect(rows.map((row) => row.length)).toEqual([...Array(8).fill(8), 0]);
    expect(
      rows
        .flat()
        .filter((cell) => LIVE_CHARACTERS.test(cell) || /^[=+@]/.test(cell))
        .map(spelt),
    ).toEqual([]);
    expect(rows.flat().map(spelt)).toEqual(expect.arrayContaining([text("agent"), text("value")].map(spelt)));
  });
});

test("read as Markdown, the design page has no element of a user's making, and its diagrams only labels", async () => {
  const page = designPage(requireValid(loadSpec(join(workspace({ "s.json": HOSTILE_SPEC }), "s.json"))).spec);
  expect(page).not.toMatch(LIVE_CHARACTERS);
  const flat = (node) => [node, ...(node.children ?? []).flatMap(flat)];
  const nodes = flat(await parsers.markdown.parse(page, {} as never));
  const kinds = ["root", "heading", "paragraph", "text", "table", "tableRow", "tableCell", "code"];
  expect(nodes.filter(({ type }) => !kinds.includes(type))).toEqual([]);

  const valuesOf = (kind: string) => nodes.flatMap(({ type, value }) => (type === kind ? value : []));
  for (const each of [LEAD, KEYED, PHASE, PREDICATE, name("about")]) expect(valuesOf("text").join("")).toContain(each);

  const charts = valuesOf("code").join("\n");
  const labels = [...charts.matchAll(/"(.*?)"/g)].map(([, label]) => label!);
  expect(charts.replace(/".*?"/g, "")).not.toMatch(/mark|squirrel|noop/);
  expect(labels.join("")).not.toMatch(/[<>&`*[\]\\]/);
  expect(labels.map((label) => label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code)))).toContain(LEAD);
});
