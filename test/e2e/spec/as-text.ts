import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { SpecEditor } from "../../../scripts/vscode/spec-editor.js";
import { startOver, type VsCode } from "./shared-window.js";

const SPEC = `{
  "specVersion": 1,
  "name": "demo", // comments are fine
  "agents": { "writer": {} },
  "state": {
    "article": {
      "file": "article.json",
      "writers": ["wirter"],
      "concurrency": "single-writer",

    },
  },
}
`;

export function asTextTests(vscode: VsCode) {
  beforeAll(() => startOver(vscode, { "fleet/state-spec.json": SPEC }));

  const problems = async () => (await vscode.workbench.problems()).join("\n").replace(/\s+/g, " ");

  async function goTo(place: string) {
    await vscode.workbench.run("Go to Line");
    await vscode.workbench.answer(`:${place}`);
  }

  test("a spec that is not open has its findings in Problems, at their lines", async () => {
    await vscode.workbench.run("View: Focus Problems");
    await expect.poll(problems).toMatch(/no agent "wirter".*Did you mean "writer"\?.*unknown-agent.*Ln 8, Col 19/);
  });

  test("the text editor completes and explains fields", async () => {
    const { page } = vscode.workbench;
    await SpecEditor.open(vscode.workbench, "fleet/state-spec.json");
    await page.getByRole("button", { name: "Show Spec as Text" }).click();
    await page.locator(".view-line", { hasText: "concurrency" }).waitFor();
    await goTo("10:1");
    await expect
      .poll(async () => {
        await page.keyboard.press("Escape");
        await page.keyboard.press("Control+Space");
        await page.locator(".suggest-widget.visible").waitFor({ timeout: 5000 });
        return page.locator(".suggest-widget .monaco-list-row .label-name").allInnerTexts();
      })
      .toEqual(expect.arrayContaining(["history", "lifetime", "readers", "schema"]));
    await page.keyboard.press("Escape");

    await goTo("9:12");
    await vscode.workbench.run("Show or Focus Hover");
    await page.locator(".monaco-hover", { hasText: "How writes are kept from overwriting each other." }).waitFor();
    await page.keyboard.press("Escape");
  });

  test("findings follow the text as it is typed, before it is saved", async () => {
    const { page } = vscode.workbench;
    await page.locator(".view-line").getByText("wirter").dblclick();
    await page.keyboard.insertText("writer");
    await expect.poll(problems).toBe("");

    await goTo("10:1");
    await page.keyboard.insertText('"lifetme": "run"');
    await expect.poll(problems).toMatch(/Did you mean "lifetime"\?.*unknown-field.*Ln 10/);
  });

  test("a quick fix mends a finding", async () => {
    const { page } = vscode.workbench;
    await goTo("10:3");
    await vscode.workbench.run("Quick Fix");
    await page.locator(".action-widget .monaco-list-row", { hasText: 'Change to "lifetime"' }).waitFor();
    await vscode.screenshot("spec-quick-fix");
    await page.keyboard.press("Enter");
    await expect.poll(problems).toBe("");
  });

  test("F2 on a mention renames an agent everywhere, and the comments stay", async () => {
    const { page } = vscode.workbench;
    await goTo("8:22");
    await page.keyboard.press("F2");
    await page.locator(".rename-box input:focus").fill("author");
    await page.keyboard.press("Enter");
    await page.locator(".view-line", { hasText: /agents.*author/ }).waitFor();
    await vscode.workbench.run("File: Save");

    const expected = SPEC.replace(/"(writer|wirter)"/g, '"author"').replace("\n\n", '\n"lifetime": "run"\n');
    await expect.poll(() => readFileSync(join(vscode.folder, "fleet", "state-spec.json"), "utf8")).toBe(expected);
  });
}
