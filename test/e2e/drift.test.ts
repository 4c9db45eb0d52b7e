import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetstate } from "../support/cli.js";
import { writeFiles } from "../support/workspace.js";
import { useVsCode } from "./support/vscode.js";

const SPEC = `{
  "specVersion": 1,
  "name": "designed",
  "agents": { "researcher": {} },
  "state": {
    "research": {
      "file": "results/research.json",
      "writers": ["researcher"],
      "concurrency": "single-writer",
      "schema": {
        "properties": {
          "findings": { "items": { "required": ["claim"] } }
        }
      }
    }
  },
  "generate": [{ "language": "typescript", "out": "generated" }]
}
`;
const event = (agent, type, data) => `${JSON.stringify({ ts: "2026-03-01T03:00:00Z", agent, type, data })}\n`;

const vscode = useVsCode(
  {
    "designed/state-spec.json": SPEC,
    "designed/results/research.json": { findings: [{ claim: "a" }, { claim: "b" }, { claim: "c" }] },
    "legacy/state.json": { pending: ["write"] },
    "legacy/events.jsonl": event("planner", "file_written", { path: "state.json" }),
  },
  {
    settings: { "workbench.editorAssociations": { "*state-spec.json": "default" }, "files.autoSave": "off" },
    prepare: (folder) => fleetstate(join(folder, "designed"), ["generate"]),
  },
);

const problems = async () => (await vscode.workbench.problems()).join("\n").replace(/\s+/g, " ");
const saved = (path) => readFileSync(join(vscode.folder, path), "utf8");

async function goTo(place: string) {
  await vscode.workbench.run("Go to Line");
  await vscode.workbench.answer(`:${place}`);
}

async function quickFix(place: string, title: string) {
  const { page } = vscode.workbench;
  const row = page.locator(".action-widget .monaco-list-row", { hasText: title });
  await expect
    .poll(async () => {
      await goTo(place);
      await page.keyboard.press("ControlOrMeta+.");
      await row.waitFor({ timeout: 5000 });
      return true;
    })
    .toBe(true);
  await page.keyboard.press("Enter");
}

test("a change that stored values would break shows as it is typed, and so do out-of-date accessors", async () => {
  const { workbench } = vscode;
  await workbench.run("View: Focus Problems");
  await workbench.open("designed/state-spec.json");
  await workbench.page.locator(".view-line", { hasText: "findings" }).waitFor();
  await goTo("12:56");
  await workbench.page.keyboard.insertText(', "source"');

  await expect.poll(problems).toMatch(/"source" is now required, and 3 stored findings lack it.*stored-misfit.*Ln 12/);
  expect(await problems()).toMatch(/research.json.*Ln 3.*Seen here.*accessors in "generated" are out of date/);
  await vscode.screenshot("spec-drift");
});

test("an open state file is checked against its piece's schema", async () => {
  const { workbench } = vscode;
  await workbench.open("designed/results/research.json");
  await workbench.run("View: Toggle Maximized Panel");
  await expect.poll(problems).toMatch(/does not fit the schema of "research": findings\[2\].source is required.*Ln 9/);
  await workbench.run("View: Toggle Maximized Panel");
});

test("a quick fix takes the change back, which clears all of it", async () => {
  await vscode.workbench.open("designed/state-spec.json");
  await quickFix("12:60", 'Make "source" optional');
  await expect.poll(problems).toBe("");
});

test("what agents start to do shows up, and is added to the spec", async () => {
  appendFileSync(join(vscode.folder, "designed/events.jsonl"), event("researcher", "retried", { attempt: 2 }));
  writeFiles(vscode.folder, { "designed/results/outline.json": ["Intro"] });
  await expect.poll(problems).toMatch(/type "retried".*results\/outline.json is on disk and not in the spec/);

  await quickFix("5:5", 'Add to spec as the piece "outline"');
  await quickFix("1:1", 'Add to spec as the event type "retried"');
  await expect.poll(problems).toMatch(/^state-spec.json ?designed 1 The accessors in "generated" are out of date/);
  await vscode.screenshot("spec-added");
});

test("with the setting on, saving generates", async () => {
  writeFiles(vscode.folder, { ".vscode/settings.json": { "fleetState.spec.generateOnSave": true } });
  await expect
    .poll(async () => {
      await goTo("1:2");
      await vscode.workbench.page.keyboard.insertText(" ");
      await vscode.workbench.page.keyboard.press("ControlOrMeta+S");
      return saved("designed/generated/index.ts");
    })
    .toContain("outline");
  await expect.poll(problems).toBe("");
});

test("a spec is drafted from a folder in the explorer, and a second draft overwrites nothing", async () => {
  const { workbench } = vscode;
  const { page } = workbench;
  await workbench.run("View: Show Explorer");
  await page.locator(".explorer-item", { hasText: "legacy" }).click({ button: "right" });
  const item = page.getByRole("menuitem", { name: "Draft Spec from This Folder" });
  await item.hover();
  await page.keyboard.press("Enter");
  await workbench.notification("Drafted 1 piece and 1 agent").waitFor();
  await page.locator(".view-line", { hasText: "Guess" }).first().waitFor();
  await vscode.screenshot("spec-drafted");
  const first = saved("legacy/state-spec.json");
  expect(first).toContain('"writers": ["planner"]');

  writeFiles(vscode.folder, { "legacy/results/new.json": {} });
  await expect.poll(problems).toContain("results/new.json");
  await workbench.run("Draft Spec from This Folder");
  await workbench.pick("legacy");
  await workbench.notification(/Drafted 2 pieces.*not saved: this folder has a spec already/).waitFor();
  expect(saved("legacy/state-spec.json")).toBe(first);
  expect(existsSync(join(vscode.folder, "state-spec.json"))).toBe(false);
});
