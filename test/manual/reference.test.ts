// Holds the manual's tables to the product.
import { readFileSync } from "node:fs";
import type { Command, Option } from "commander";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { createProgram } from "../../src/cli/program.js";
import { PAGES, proseOf, rowsOf } from "./pages.js";

const json = (file: string) => JSON.parse(readFileSync(packagePath(file), "utf8"));
const { contributes, scripts } = json("package.json");
const rows = rowsOf("docs/cli.md");

const flagsIn = (text: string) => [...new Set(text.match(/(?<=`)--?[a-z][a-z-]*/g))].sort();
const flagsOf = (options: readonly Option[]) =>
  options.flatMap(({ hidden, long, short }) => (hidden ? [] : [long, short].filter(Boolean))).sort();

test("the command line's page has each command with its options, and no other", () => {
  const program = createProgram();
  const leaves = (command: Command, path: string[]): [string, unknown][] =>
    command.commands.length > 0
      ? command.commands.flatMap((child) => leaves(child, [...path, child.name()]))
      : [[path.join(" "), flagsOf(command.options)]];
  const shown = rows.flatMap(([usage, , options]) => {
    const name = /^`([a-z]+(?: [a-z]+)?)[ `]/.exec(usage)?.[1];
    return name && options !== undefined ? [[name, flagsIn(options)]] : [];
  });
  expect(Object.fromEntries(shown)).toEqual(Object.fromEntries(leaves(program, [])));

  const common = flagsIn(rows.map(([option]) => option).join());
  expect(common).toEqual(["--help", ...program.options.map(({ long }) => long)].sort());
});

test("it has each command of the extension, and no other", () => {
  const shown = rows.filter((row) => row.length === 3 && /^[A-Z]/.test(row[0]) && /^`\w+`$/.test(row[1]));
  expect(Object.fromEntries(shown.map(([title, id]) => [`fleetState.${id.slice(1, -1)}`, title]))).toEqual(
    Object.fromEntries(contributes.commands.map(({ command, title }) => [command, title])),
  );
});

test("it has each setting with its default, and no other", () => {
  const settings = contributes.configuration.flatMap(({ properties }) => Object.entries(properties));
  expect(Object.fromEntries(rows.filter(([name]) => name.startsWith("`fleetState.")))).toEqual(
    Object.fromEntries(settings.map(([name, setting]) => [`\`${name}\``, `\`${JSON.stringify(setting.default)}\``])),
  );
});

test("every command of the palette that a page names exists", () => {
  const named = PAGES.flatMap((page) => proseOf(page).match(/(?<=\*\*Fleet\sState:\s)[^*]+/g) ?? []);
  const titles = contributes.commands.map(({ title }) => title);
  expect(named).toContain("Run Demo Fleet");
  expect(named.filter((title) => !titles.includes(title.replace(/\s/g, " ")))).toEqual([]);
});

test("every npm script that a page names exists", () => {
  const named = PAGES.flatMap((page) => proseOf(page).match(/(?<=npm run )[\w-]+/g) ?? []);
  expect(named).toContain("bench");
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

test("every field of the spec is in a table", () => {
  const fields = new Set<string>();
  JSON.stringify(json("schemas/state-spec.schema.json"), (key, value) => {
    if (key === "properties") for (const field of Object.keys(value)) fields.add(field);
    return value;
  });
  const cells = ["docs/spec.md", "docs/coordination.md", "docs/memory.md"].flatMap(rowsOf).flat();
  const words = new Set(cells.flatMap((cell) => cell.match(/`[^`]+`/g) ?? []).flatMap((code) => code.split(/[^\w$]/)));
  expect(fields).toContain("concurrency");
  expect([...fields].filter((field) => !words.has(field))).toEqual([]);
});
