import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { packagePath } from "../../src/base/package-path.js";
import { writeFiles } from "../support/workspace.js";
import { useVsCode } from "./support/vscode.js";

const items = Array.from({ length: 100_000 }, (_, index) => index);

const vscode = useVsCode(
  {
    "both.code-workspace": { folders: [{ path: "blog" }, { path: "project" }] },
    "project/.gitignore": "var/\n",
    "project/var/.night/bulk/state.json": { items },
    "project/node_modules/tool/events.jsonl": "",
    "project/tool/state.json": { theme: "dark" },
  },
  {
    open: "both.code-workspace",
    settings: { "workbench.colorTheme": "Default Light Modern" },
    prepare(folder) {
      cpSync(packagePath("examples", "blog-autopilot"), join(folder, "blog"), { recursive: true });
      const results = join(folder, "project/var/.night/bulk/results");
      mkdirSync(results);
      for (let index = 0; index < 1000; index++) writeFileSync(join(results, `${index}.md`), "");
    },
  },
);

let tree: StateTree;
beforeAll(() => void (tree = new StateTree(vscode.workbench)));
const text = () => tree.text();

test("Show State finds the fleets of every root, and no stray file", async () => {
  await tree.show();
  await expect.poll(async () => (await text()).match(/^\S[^,\n]*/gm)).toEqual(["blog-autopilot", "bulk"]);
});

test("a click on a piece that nobody has written opens the spec where it is promised", async () => {
  await expect.poll(text).toContain("article.md, not written yet");
  await vscode.screenshot("tree-promised");
  await tree.click("results", "article.md");
  await expect.poll(() => vscode.workbench.activeTab.innerText()).toMatch(/state-spec\.json/);
  await vscode.workbench.page.locator(".view-line", { hasText: '"article"' }).waitFor();
});

test("as the example runs, values change and results appear with no click in the tree", async () => {
  await tree.press("Run Demo Fleet");
  await expect.poll(() => tree.statusItem.innerText(), { timeout: 90_000 }).toMatch(/\d running/);
  await expect.poll(text, { timeout: 90_000 }).toMatch(/completed, \["research".*just changed/);
  await vscode.screenshot("tree-running");
  await expect.poll(text, { timeout: 90_000 }).toMatch(/research\.json, partial · researcher.*\d+ B/);
  await vscode.workbench.notification("came out blank").waitFor();
  // Rows move and are redrawn as the last changes come in, which closes a tooltip.
  await expect
    .poll(async () => {
      const { page } = vscode.workbench;
      await page.mouse.move(0, 0);
      await (await tree.row("results", "research.json")).locator(".label-name").hover();
      return page.locator(".monaco-hover", { hasText: "research.json" }).innerText({ timeout: 5000 });
    })
    .toContain("Partial: rate limited");
  await vscode.screenshot("tree-partial");
});

test("a row leads to its events", async () => {
  await tree.choose("Show Events", "results", "research.json");
  const frame = await vscode.workbench.webview("input");
  await expect.poll(() => frame.locator("input").first().inputValue()).toContain("results/research.json");
});

test("100,000 items and 1,000 files are reached through groups, which stay open as they change", async () => {
  await tree.collapse("blog-autopilot");
  await tree.expand("bulk", "results");
  await tree.row("results", "900.md … 999.md");
  await tree.collapse("bulk", "results");
  await tree.expand("items");
  await tree.expand("0 … 9999");
  await tree.expand("100 … 199");
  writeFiles(vscode.folder, { "project/var/.night/bulk/state.json": { items: items.with(103, -1) } });
  await expect.poll(text).toMatch(/103, -1/);
  await vscode.screenshot("tree-paged");
});
