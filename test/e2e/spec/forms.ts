import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { SpecEditor } from "../../../scripts/vscode/spec-editor.js";
import { packagePath } from "../../../src/base/package-path.js";
import { parseSpec } from "../../../src/spec/parse.js";
import { closeAll, git, startOver, type VsCode } from "./shared-window.js";

const BLOG = readFileSync(packagePath("examples/blog-autopilot/state-spec.json"), "utf8");

const FAULTY = `{
  "specVersion": 1,
  "name": "faulty",
  "agents": { "writer": {}, "editor": {} },
  "state": {
    "draft": { "file": "draft.md", "format": "text", "writers": ["writer", "editor"], "concurrency": "single-writer" },
    "title": { "file": "title.md", "format": "text", "writers": ["wirter"], "concurrency": "single-writer" }
  }
}
`;

const TORN = `{
  "specVersion": 1,
  "name": "torn",
  "agents": { "writer": {}
    "editor": {} }
}
`;

const FILES = {
  "blog.state-spec.json": BLOG,
  "faulty/faulty.state-spec.json": FAULTY,
  "torn/torn.state-spec.json": TORN,
  "blank/blank.state-spec.json": "",
  "drifted/drifted.state-spec.json": {
    specVersion: 1,
    name: "drifted",
    agents: { writer: {} },
    state: { draft: { file: "draft.json", writers: ["writer"], concurrency: "single-writer" } },
  },
  "drifted/events.jsonl": `${JSON.stringify({ timestamp: "2026-03-01T03:00:00.000Z", agent_id: "writer", run_id: "r", event_type: "searched", payload: { query: "rye" } })}\n`,
};

export function formsTests(vscode: VsCode) {
  beforeAll(async () => {
    await startOver(vscode, FILES);
    git(vscode.folder, "add", ".");
    git(vscode.folder, "commit", "-m", "Start");
    await vscode.workbench.run("View: Toggle Panel Visibility");
  });

  let forms: SpecEditor;
  const keyboard = () => vscode.workbench.page.keyboard;
  const onDisk = (file = "blog.state-spec.json") => readFileSync(join(vscode.folder, file), "utf8");
  const written = (file?: string): any => parseSpec(onDisk(file), "").written;
  const save = () => keyboard().press("ControlOrMeta+s");
  const editorText = async () =>
    (await vscode.workbench.page.locator(".editor-instance .view-lines").innerText()).replace(/\s+/g, " ");

  async function openAlone(path: string) {
    await closeAll(vscode);
    forms = await SpecEditor.open(vscode.workbench, path);
  }

  test("a spec opens as forms, with a sign of whether each question is answered", async () => {
    forms = await SpecEditor.open(vscode.workbench, "blog.state-spec.json");
    const headings = [];
    for (let step = 1; step <= 10; step++) {
      await forms.next();
      headings.push(await forms.heading.innerText());
    }
    expect(headings.join("\n")).toMatch(
      /outlive.*\n.*schema.*\n.*lock.*\n.*event.*\n.*memory.*\n.*board.*\n.*facts.*\n.*phases.*\n.*pass work.*\nReview/,
    );
    expect(await forms.sign("Events")).toBe("Answered");
    expect(await vscode.workbench.activeTab.getAttribute("class")).not.toContain("dirty");
  });

  test("fast typing loses no key and no focus, and an immediate save has all of it", async () => {
    const sentence = 'The quick "brown" fox jumps over the lazy dog, again and again and again.';
    await forms.goTo("Shared state");
    await forms.control("Description of writer").selectText();
    await keyboard().type(sentence.slice(0, 40));
    // Control sends what has been typed on its way, so the document's echo arrives among the next keys.
    for (const character of sentence.slice(40)) {
      await keyboard().type(character);
      await keyboard().press("Control");
    }
    await keyboard().type("!");
    await save();
    await expect.poll(() => written().agents.writer.description).toBe(`${sentence}!`);
    expect(await forms.main.locator(":focus").inputValue()).toBe(`${sentence}!`);
    expect(onDisk()).toBe(BLOG.replace('"Turns findings into an article."', JSON.stringify(`${sentence}!`)));
  });

  test("undo and redo work from the forms, also straight after a key", async () => {
    const box = forms.control("Description of editor");
    await box.selectText();
    await keyboard().insertText("Changed");
    await keyboard().press("ControlOrMeta+z");
    await expect.poll(() => box.inputValue()).toBe("Reviews the article.");
    await keyboard().press("ControlOrMeta+Shift+z");
    await expect.poll(() => box.inputValue()).toBe("Changed");
  });

  test("renaming an agent renames it everywhere, as one step of undo", async () => {
    await forms.type("Name of agent illustrator", "writer");
    await forms.main.getByText('"writer" is already there').waitFor();
    await forms.type("Name of agent illustrator", "painter");
    await keyboard().press("Tab");
    await save();
    await expect.poll(() => written().state.images.writers).toEqual(["painter"]);
    expect(await forms.main.locator(":focus").getAttribute("aria-label")).toBe("Description of painter");

    await keyboard().press("ControlOrMeta+z");
    await forms.button("illustrator writes images").waitFor();
    await save();
    await expect.poll(onDisk).not.toContain("painter");
  });

  test("the grid grants by click and by keyboard", async () => {
    await forms.goTo("Access grid");
    await forms.button("orchestrator reads research").click();
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Space"]) await keyboard().press(key);
    await save();
    await expect.poll(() => written().state.reviews.writers).toEqual(["editor", "researcher", "orchestrator"]);
    expect(written().state.research.readers).toEqual(["writer", "editor", "orchestrator"]);
    await vscode.screenshot("spec-editor-grid");
  });

  test("the diagram tells kinds of state apart, and its keys lead to a definition", async () => {
    await forms.goTo("Diagram");
    const files = await forms.main
      .locator(".file-node.contended")
      .evaluateAll((all) => all.map((one) => one.ariaLabel));
    expect(files).toEqual(["state.json", "results/reviews.jsonl"]);
    await forms.main.getByRole("button", { name: /^shared read-only brief/ }).waitFor();
    await vscode.screenshot("spec-editor-diagram");
    await forms.keys.tabTo(forms.control("writers").getByRole("button").first());
    await forms.keys.press("ArrowRight");
    await forms.keys.tabTo(forms.main.getByRole("button", { name: /^private notes/ }), "ArrowDown");
    await forms.keys.press("Enter");
    await forms.keys.isOn(forms.control("Name of piece notes"));
    expect(await forms.control("File").inputValue()).toBe("private/writer/notes.json");
  });

  test("a pasted sample becomes a schema, and the code preview follows", async () => {
    await forms.showPiece("research");
    await vscode.screenshot("spec-editor-builder");
    await forms.button("From a sample").click();
    await forms.control("Sample value").fill('{ "headline": "Rye", "words": 12 }');
    await forms.button("Use This Sample").click();
    expect(await forms.control("Type of headline").inputValue()).toBe("text");

    await forms.goTo("Code preview");
    await forms.choose("Agent", "researcher");
    expect(await forms.control("Code").innerText()).toContain('me.state.research.write({ headline: "…", words: 0 })');
    await vscode.screenshot("spec-editor-code");
    await forms.button("Python").click();
    expect(await forms.control("Code").innerText()).toContain('me.state.research.write({"headline": "…", "words": 0})');
  });

  test("raw JSON Schema is one click away, and the builder keeps what it does not show", async () => {
    await forms.showPiece("outline");
    await forms.button("JSON Schema").click();
    await forms.type("JSON Schema", '{ "type": "array", "examples": [["<b>a</b>"]], "items": { "anyOf": [true] }');
    await forms.main.getByText("Not in the spec yet. Line 1: A closing } is missing.").waitFor();
    await keyboard().type("}");
    await forms.button("Fields").click();
    expect(await forms.control("Type of each item of the value").isDisabled()).toBe(true);
    await forms.button("Details of the value").click();
    await forms.type("Max items", "12");
    await save();
    await expect
      .poll(() => written().state.outline.schema)
      .toEqual({ type: "array", examples: [["<b>a</b>"]], items: { anyOf: [true] }, maxItems: 12 });
  });

  test("the design exports as a Markdown page", async () => {
    await vscode.workbench.run("Fleet State: Export Design Page");
    await vscode.workbench.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await expect.poll(() => vscode.workbench.activeTab.innerText()).toContain("blog.state-design.md");
    expect(onDisk("blog.state-design.md")).toMatch(/```mermaid\nflowchart LR[^]*\| headline \| Text \| yes/);
  });

  test("git's changes to a spec open as a diff of its text", async () => {
    await closeAll(vscode);
    await vscode.workbench.run("Source Control: Focus on Changes View");
    await vscode.workbench.page.locator(".scm-view .monaco-list-row", { hasText: "blog.state-spec.json" }).click();
    await vscode.workbench.page.locator(".editor-instance .monaco-diff-editor").first().waitFor();
  });

  test("a click on a finding in Problems leads to its form, where a quick fix mends it", async () => {
    await closeAll(vscode);
    await vscode.workbench.run("View: Focus Problems");
    const problem = (text: string) =>
      vscode.workbench.page.locator(".markers-panel .monaco-list-row", { hasText: text });

    await problem("wirter").click();
    forms = await SpecEditor.showing(vscode.workbench, "faulty");
    await forms.main.locator(".revealed", { hasText: 'no agent "wirter"' }).waitFor();
    await vscode.screenshot("spec-editor-finding");

    await problem("is single-writer but").click();
    await forms.main
      .locator(".revealed")
      .getByRole("button", { name: /locked/ })
      .click();
    await save();
    await expect.poll(() => written("faulty/faulty.state-spec.json").state.draft.concurrency).toBe("locked");
    await vscode.workbench.run("View: Toggle Panel Visibility");
  });

  test("text and forms show each other's edits side by side, and switch with unsaved changes", async () => {
    await openAlone("faulty/faulty.state-spec.json");
    await forms.type("Name", "mended");
    await vscode.workbench.page.getByRole("button", { name: "Show Spec as Text" }).click();
    await expect.poll(editorText).toContain('"name": "mended"');
    await vscode.workbench.page.getByRole("button", { name: "Show Spec as Forms" }).click();
    await vscode.workbench.page.getByRole("button", { name: "Show Spec as Text" }).waitFor();

    await vscode.workbench.page.getByRole("button", { name: "Side by Side" }).click();
    await vscode.workbench.page.locator(".view-line").getByText("mended").dblclick();
    await keyboard().insertText("typed");
    await expect.poll(() => forms.control("Name").inputValue()).toBe("typed");
    await forms.type("Name", "both");
    await expect.poll(editorText).toContain('"name": "both"');
    await forms.showPiece("title");
    await vscode.screenshot("spec-editor-side-by-side");
  });

  test("a spec with a syntax error shows what is readable, takes no edits, and links to the line", async () => {
    await openAlone("torn/torn.state-spec.json");
    await forms.goTo("Shared state");
    expect(await forms.control("Name of agent editor").isDisabled()).toBe(true);
    expect(await forms.control("New agent").isDisabled()).toBe(true);

    await forms.frame.getByRole("alert").getByRole("button", { name: "line 5" }).click();
    await vscode.workbench.page.locator(".statusbar", { hasText: "Ln 5, Col 5" }).waitFor();
    await vscode.screenshot("spec-editor-torn");
    await keyboard().insertText(",");
    await expect.poll(() => forms.control("New agent").isDisabled()).toBe(false);
  });

  test("the review shows drift from the disk, with its fix", async () => {
    await openAlone("drifted/drifted.state-spec.json");
    await forms.goTo("Review");
    const finding = forms.control("Compared with the disk").locator(".finding", { hasText: "searched" });
    await finding.waitFor();
    await vscode.screenshot("spec-editor-drift");
    await finding.getByRole("button", { name: /Add/ }).click();
    await forms.goTo("Events");
    await forms.control("Name of event type searched").waitFor();
  });

  test("an empty file offers to become a spec", async () => {
    await openAlone("blank/blank.state-spec.json");
    await forms.button("Start a Spec Here").click();
    await expect.poll(() => forms.control("Name").inputValue()).toBe("blank");
  });
}
