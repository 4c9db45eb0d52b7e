import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { FileStore } from "../../src/runtime/typescript/file-store.js";
import { HeldLock } from "../../src/runtime/typescript/held-lock.js";
import { locksDefinition } from "../../src/spec/definition.js";
import { writeFiles } from "../support/workspace.js";
import { useVsCode } from "./support/vscode.js";

const event = (agent: string, type: string, payload = {}) =>
  `${JSON.stringify({ ts: Date.now(), agent, session: "night-1", event: type, payload })}\n`;
const stateText = (done: number, more = "") =>
  `{\n  "phase": "writing",\n  "id": 9007199254740993,\n  "progress": {\n    "done": ${done},\n    "queue": ["a", "b"]${more}\n  }\n}\n`;

const vscode = useVsCode(
  {
    ".gitignore": ".agents/\n",
    ".git/HEAD": "ref: refs/heads/main\n",
    ".agents/state.json": stateText(1),
    ".agents/results/research.json": { findings: [] },
    ".agents/events.jsonl":
      event("researcher", "wrote", { file: "results/research.json", status: "partial", note: "rate limited" }) +
      event("writer", "started"),
  },
  { settings: { "fleetState.tree.markSeconds": 600, "window.dialogStyle": "custom" } },
);

let tree: StateTree;
beforeAll(() => void (tree = new StateTree(vscode.workbench)));
const write = (files: Record<string, unknown>) => writeFiles(join(vscode.folder, ".agents"), files);
const log = (line: string) => appendFileSync(join(vscode.folder, ".agents/events.jsonl"), line);
const text = () => tree.text();
const problems = async () => (await vscode.workbench.problems()).join("\n").replace(/\s+/g, " ");

test("a fleet in a git-ignored dot-folder starts the extension, with no click", async () => {
  await expect.poll(() => tree.statusItem.innerText()).toMatch(/1 running/);
});

test("the activity bar shows that fleet, which has no spec", async () => {
  await vscode.workbench.page.locator(".activitybar").getByRole("tab", { name: "Fleet State" }).click();
  await expect
    .poll(async () => (await text()).replace(/just now|\d+ \w+ ago/g, "AGE").replace(/\d+ B\b/g, "SIZE"))
    .toBe(
      [
        ".agents, 1 running · no spec",
        "  state.json, SIZE · AGE",
        '    phase, "writing"',
        "    id, 9007199254740993",
        "    progress, 2 keys",
        "      done, 1",
        '      queue, ["a", "b"]',
        "  results, 1 partial · 1 file",
        "    research.json, partial · researcher · SIZE · AGE",
        "  events.jsonl, SIZE · AGE",
        "  Agents, 1 running",
        "    writer, running · AGE",
        "  Locks, none",
      ].join("\n"),
    );
});

test("a click opens the file at that key", async () => {
  await tree.click("progress", "done");
  await expect.poll(() => vscode.workbench.activeTab.innerText()).toMatch(/state\.json/);
  const position = vscode.workbench.page.locator('[id="status.editor.selection"]');
  await expect.poll(() => position.innerText()).toMatch(/Ln 5, Col 11 \(6 selected\)/);
});

test("changes are marked as they happen, and the expansion and selection stay", async () => {
  await tree.expand("queue");
  await tree.collapse("results");
  await tree.click("queue", "1");
  for (let done = 2; done <= 5; done++) {
    write({ "state.json": stateText(done, done === 5 ? ',\n    "note": "last"' : ""), [`results/${done}.md`]: "x" });
    await expect.poll(text).toContain(`done, ${done} · was ${done - 1}, just changed`);
  }
  await expect.poll(text).toMatch(/queue, \["a", "b"\]\n +0, "a"\n +1, "b"\n +note, "last", just added/);
  await expect.poll(text).toMatch(/results, 1 partial · 5 files\n {2}events/);
  expect(await tree.selected()).toEqual(["1"]);
  await vscode.screenshot("tree-changes");
});

test("a value can be copied as it is written", async () => {
  await tree.choose("Copy Value", "id");
  await expect.poll(() => vscode.workbench.page.evaluate("navigator.clipboard.readText()")).toBe("9007199254740993");
});

test("a half-written file keeps its last good value, with its place in the tree and in Problems", async () => {
  const half = '{\n  "phase": "writing",\n  "progress": {\n    "done": ';
  write({ "state.json": half });
  await expect.poll(text).toMatch(/state\.json, unreadable at 4:13.*done, 5.*Showing the last good value, Line 4/s);
  await vscode.workbench.run("View: Focus Problems");
  await expect.poll(problems).toMatch(/state\.json does not parse.*corrupt-state.*Ln 4, Col 13/);
  await vscode.screenshot("tree-half-written");
  expect(readFileSync(join(vscode.folder, ".agents/state.json"), "utf8")).toBe(half);

  write({ "state.json": stateText(6) });
  await expect.poll(text).toContain("done, 6 · was 5");
  await expect.poll(problems).not.toMatch(/corrupt-state/);
  expect(await text()).not.toMatch(/unreadable|last good/);
});

test("the status bar counts failures", async () => {
  log(event("writer", "failed", { error: "$(bug) [x](command:workbench.action.quit)" }));
  await expect.poll(() => tree.statusItem.innerText()).toMatch(/idle.*1 failed/s);
  await expect.poll(text).toContain("writer, failed: $(bug) [x](command:workbench.action.quit)");
  expect(await (await tree.row("Agents", "writer")).innerText()).toContain("$(bug)");
});

test("a lock shows its holder, and that the holder has died", async () => {
  const holder = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  try {
    write({ "state.json.lock": { pid: holder.pid, agent: "writer" } });
    await expect.poll(text).toContain(`state.json, alive · writer (pid ${holder.pid})`);
  } finally {
    holder.kill("SIGKILL");
    await once(holder, "exit");
  }
  await expect.poll(text).toContain(`state.json, dead · writer (pid ${holder.pid})`);
});

test("Break Lock asks first, and fences the holder", async () => {
  const root = join(vscode.folder, ".agents");
  rmSync(join(root, "state.json.lock"));
  const site = new FileStore(root, "events.jsonl", locksDefinition.parse({})).siteOf("state.json");
  const held = HeldLock.tryAcquire(site, "editor")!;
  held.stageContent(Buffer.from("{}"), undefined);
  await expect.poll(text).toContain(`state.json, alive, lease expired · editor (pid ${process.pid})`);

  const dialog = vscode.workbench.page.getByRole("dialog").filter({ hasText: "Break the lock state.json.lock?" });
  await tree.act("Break Lock", "Locks", "state.json");
  await expect.poll(() => dialog.innerText()).toMatch(/Held by editor.*The holder is fenced/s);
  await vscode.screenshot("tree-break-lock");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  expect(existsSync(site.lock)).toBe(true);

  await vscode.workbench.run("Fleet State: Break Lock");
  await dialog.getByRole("button", { name: "Break Lock" }).click();
  await expect.poll(text).toContain("Locks, none");
  // The list is sorted by title, with recent commands first, so both would be in sight.
  await expect.poll(() => vscode.workbench.offered("Fleet State: ")).not.toContain("Fleet State: Break Lock…");
  expect(await vscode.workbench.offered("Fleet State: ")).not.toContain("Fleet State: Compact Log…");
  expect(() => held.commit("replace")).toThrow(/ENOENT/);
  expect(readFileSync(site.file, "utf8")).toBe(stateText(6));
});

test("fleets come and go while the window is open, and with none the view says what to do", async () => {
  writeFiles(vscode.folder, {
    "deep/er/state-spec.json": {
      specVersion: 1,
      name: "newcomer",
      agents: { writer: {} },
      state: { draft: { file: "out/draft.md", format: "text", writers: ["writer"], concurrency: "single-writer" } },
    },
  });
  await expect.poll(text).toMatch(/^newcomer\n {2}out, not written yet/m);
  rmSync(join(vscode.folder, "deep"), { recursive: true });
  rmSync(join(vscode.folder, ".agents"), { recursive: true });
  await tree.view.getByText("There is no fleet here yet").waitFor();
  await tree.statusItem.waitFor({ state: "hidden" });
  await vscode.screenshot("tree-welcome");

  write({ "events.jsonl": event("editor", "started") });
  await expect.poll(text).toContain(".agents, 1 running · no spec");
});
