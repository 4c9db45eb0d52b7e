import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";
import { fleetstate } from "../support/cli.js";

const manual = readdirSync(packagePath("docs"), { recursive: true, encoding: "utf8" }).filter((file) =>
  file.endsWith(".md"),
);
const pages = [packagePath("README.md"), ...manual.map((file) => packagePath("docs", file))];
const prose = (page: string) => readFileSync(page, "utf8").replace(/^```[^]*?^```/gm, "");

function anchorsOf(page: string) {
  const headings = [...prose(page).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

const links = pages.flatMap((page) =>
  [
    ...prose(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test("every link in the manual leads somewhere", () => {
  expect(
    links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
});

test("every page is linked from another", () => {
  expect(pages.slice(1).filter((page) => !links.some((link) => link.target === page && link.page !== page))).toEqual(
    [],
  );
});

test("the command line's page names every command", () => {
  const [, list] = fleetstate(packagePath(), ["--help"]).stdout.split("Commands:");
  const commands = [...list.matchAll(/^ {2}(?!help)(\w+)/gm)].map(([, name]) => name);
  expect(commands).toContain("validate");
  const page = prose(packagePath("docs", "cli.md"));
  expect(commands.filter((name) => !new RegExp(`\`${name}[ \`]`).test(page))).toEqual([]);
});
