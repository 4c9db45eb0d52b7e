// Memory and MCP share a window, which is untrusted until the first test ends.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { MCP_SETTINGS, McpServers } from "../../scripts/vscode/mcp-servers.js";
import { MemoryView } from "../../scripts/vscode/memory.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { packagePath } from "../../src/base/package-path.js";
import { visibleText } from "../../src/base/visible-text.js";
import { hubModel } from "../../src/memory/model/hub-model.js";
import { DEFAULT_MODEL } from "../../src/spec/sections/memory.js";
import { createFolder, removeFolder, writeFiles } from "../support/workspace.js";
import { HOSTILE, LESSONS } from "../views/lessons.js";
import { violationsIn } from "../../scripts/vscode/accessibility.js";
import { useVsCode } from "./support/vscode.js";

const state = { draft: { file: "draft.json", writers: ["writer"], concurrency: "single-writer" } };
const memory = { lessons: { writers: ["clerk"], halfLifeDays: 30 } };
const recalled = { collection: "lessons", ids: ["e4012", "story"], mode: "semantic" };
const LOG = `${JSON.stringify({ timestamp: "2026-03-01T03:00:00.000Z", agent_id: "clerk", run_id: "r2", event_type: "memory_recalled", payload: recalled })}\n`;

const cache = createFolder({});
afterAll(() => removeFolder(cache));
const vscode = useVsCode(
  {
    "blog/state-spec.json": { specVersion: 1, name: "blog", agents: { writer: {} }, state },
    "shop/state-spec.json": { specVersion: 1, name: "shop", agents: { clerk: {} }, memory },
    "shop/memory/lessons.jsonl": LESSONS,
    "shop/events.jsonl": LOG,
    "old/events.jsonl": '{"ts":"2026-03-01T03:00:00Z","agent":"writer","type":"started"}\n',
  },
  {
    askForTrust: true,
    settings: { ...MCP_SETTINGS, "security.workspace.trust.startupPrompt": "never" },
    env: { FLEETSTATE_CACHE_DIR: cache },
    async prepare() {
      vi.stubEnv("FLEETSTATE_CACHE_DIR", packagePath(".cache", "test-indexes"));
      await hubModel(DEFAULT_MODEL, true, () => undefined);
      symlinkSync(packagePath(".cache", "test-indexes", "models"), join(cache, "models"), "junction");
    },
  },
);
const logged = () => readFileSync(join(vscode.folder, "shop/events.jsonl"), "utf8");

test("untrusted, memory is browsed and searched by keywords, and nothing is written", async () => {
  const { workbench } = vscode;
  await workbench.run("Fleet State: Show Memory");
  const view = await MemoryView.of(workbench);
  expect(await view.texts()).toHaveLength(4);
  expect((await view.texts())[0]).toBe(visibleText(HOSTILE));
  await view.search.fill("retries of an upload");
  await expect.poll(() => view.list.locator("mark").allInnerTexts()).toEqual(["Uploads", "retried"]);
  await view.list.press("Home");
  await expect.poll(() => view.detail.innerText()).toMatch(/Similarity\s+none.*Matched: Uploads, retried/s);
  expect(await view.model.innerText()).toContain("not trusted");
  expect([await view.button("Add Memory").isEnabled(), await view.button("Forget…").isEnabled()]).toEqual([
    false,
    false,
  ]);
  expect(existsSync(join(cache, "memory"))).toBe(false);

  await view.search.clear();
  await view.button("Manage Trust").click();
  await workbench.page
    .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
    .first()
    .click();
  await expect.poll(() => view.model.textContent()).toContain(`A search uses ${DEFAULT_MODEL}`);
  await workbench.run("View: Close All Editors");
});

test("the packaged model finds a paraphrase, with its score and who recalled it, and nothing is logged", async () => {
  const tree = new StateTree(vscode.workbench);
  await tree.show();
  await tree.click("Memory: lessons");
  const view = await MemoryView.of(vscode.workbench);
  await view.search.fill("do anecdotes hold attention?");
  await expect.poll(async () => (await view.texts())[0], { timeout: 90_000 }).toContain("personal story");
  await view.list.press("Home");
  await expect
    .poll(() => view.detail.innerText())
    .toMatch(/result 1\s+Similarity\s+0\.[2-9].*No word in common.*half-life 30 days.*clerk got it as result 2/s);
  expect(await violationsIn(view.frame)).toEqual([]);
  expect(logged()).toBe(LOG);
  await vscode.screenshot("memory");
});

test("a person supersedes a memory by keyboard, and forgets its successor", async () => {
  const { page } = vscode.workbench;
  const view = await MemoryView.of(vscode.workbench);
  await view.button("Supersede…").press("Enter");
  await view.frame.getByRole("textbox", { name: "Text" }).fill("Stories work only in short posts.");
  expect(await violationsIn(view.frame)).toEqual([]);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect.poll(() => view.detail.innerText()).toMatch(/short posts.*\(operator\).*style.*Supersedes\s+Posts/s);
  await view.keys.isOn(view.detail);

  await view.keys.tabTo(view.button("Forget…"));
  await view.keys.press("Enter");
  await page.locator(".monaco-dialog-box .monaco-button:focus", { hasText: "Forget" }).waitFor();
  await view.keys.press("Enter");
  await expect.poll(() => view.detail.innerText()).toContain("Forgotten by (operator)");
  await view.keys.isOn(view.detail);
  await view.keys.press("Escape");
  await view.keys.isOn(view.list);
  await view.field("Superseded and forgotten").check();
  await view.field("Tag").selectOption("style");
  await expect.poll(() => view.list.innerText()).toMatch(/^Stories.*forgotten.*Stock.*forgotten.*Posts.*superseded/s);
});

test("a person adds a memory by keyboard", async () => {
  const view = await MemoryView.of(vscode.workbench);
  await view.keys.tabTo(view.button("Add Memory"), "Shift+Tab");
  await view.keys.press("Enter");
  await view.keys.isOn(view.frame.getByRole("textbox", { name: "Text" }));
  await view.keys.type("Ask before you publish.");
  await view.keys.tabTo(view.button("Remember"));
  await view.keys.press("Enter");
  await view.keys.isOn(view.detail);
  await expect.poll(async () => (await view.texts())[0]).toBe("Ask before you publish.");
});

test("chat is offered each fleet that has a spec, read-only until a setting names one of its agents", async () => {
  const servers = new McpServers(vscode.workbench);
  const listed = (...labels: string[]) => labels.map((label) => expect.stringContaining(`Fleet State: ${label}`));
  await expect.poll(() => servers.list()).toEqual(listed("blog (read-only)", "shop (read-only)"));

  writeFiles(vscode.folder, { ".vscode/settings.json": { "fleetState.mcp.agent": "writer" } });
  await expect.poll(() => servers.list()).toEqual(listed("blog (as writer)", "shop (read-only)"));
  await servers.start("Fleet State: blog");
  await expect.poll(() => servers.output()).toContain("Discovered 12 tools");
  expect((await servers.list())[0]).toContain("Running");
  await vscode.screenshot("mcp-servers");
});
