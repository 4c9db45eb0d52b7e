import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { PAGES, proseOf } from "./pages.js";

const examples = readdirSync(packagePath("examples")).map((name) => `examples/${name}/README.md`);

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const links = [...PAGES, ...examples].flatMap((page) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([, path, anchor]) => ({ page, target: path ? posix.join(posix.dirname(page), path) : page, anchor })),
);

test("every link in the manual leads somewhere", () => {
  expect(
    links.filter(
      ({ target, anchor }) => !existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});

test("the README links to each topic, and a topic to each of its further pages", () => {
  const parentOf = (page: string) => (posix.dirname(page) === "docs" ? "README.md" : `${posix.dirname(page)}.md`);
  const isLinked = (page: string) => links.some((link) => link.page === parentOf(page) && link.target === page);
  expect(PAGES.slice(1).filter((page) => !isLinked(page))).toEqual([]);
});

test("every page that the source names exists", () => {
  const named = ["src", "bench", "scripts"].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" })
      .filter((file) => /\.(tsx?|py|json)$/.test(file))
      .flatMap((file) => readFileSync(packagePath(folder, file), "utf8").match(/\bdocs\/[\w/-]+\.md/g) ?? []),
  );
  expect(named).toContain("docs/formats.md");
  expect(named.filter((page) => !PAGES.includes(page))).toEqual([]);
});
