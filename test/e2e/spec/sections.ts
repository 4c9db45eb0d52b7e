import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { violationsIn } from "../../../scripts/vscode/accessibility.js";
import { SpecEditor } from "../../../scripts/vscode/spec-editor.js";
import { packagePath } from "../../../src/base/package-path.js";
import { emittedSpecSchema } from "../../../src/spec/emitted-schema.js";
import { parseSpec } from "../../../src/spec/parse.js";
import { startOver, type VsCode } from "./shared-window.js";

/** The fields of the definition, as patterns of their paths. */
function fieldsIn(shape: any, path = ""): string[] {
  const inner = shape.items?.properties ? shape.items : shape.additionalProperties;
  if (inner) return fieldsIn(inner, `${path}/[^/]+`);
  if (!shape.properties) return [path.replaceAll("$", "\\$")];
  return Object.entries(shape.properties).flatMap(([name, field]) => fieldsIn(field, `${path}/${name}`));
}

export function sectionsTests(vscode: VsCode) {
  let forms: SpecEditor;
  const keyboard = () => vscode.workbench.page.keyboard;
  const focused = () => forms.main.locator(":focus").getAttribute("aria-label");
  const tick = (group: string, name: string) => forms.control(group).getByLabel(name, { exact: true }).click();

  async function expectSaved(part: (written: any) => unknown, value: unknown) {
    await keyboard().press("ControlOrMeta+s");
    const saved = () => parseSpec(readFileSync(join(vscode.folder, "team.state-spec.json"), "utf8"), "").written;
    await expect.poll(() => part(saved())).toEqual(value);
  }

  beforeAll(async () => {
    const blog = readFileSync(packagePath("examples/blog-autopilot/state-spec.json"), "utf8");
    await startOver(vscode, { "team.state-spec.json": blog });
    forms = await SpecEditor.open(vscode.workbench, "team.state-spec.json");
  });

  test("a task board starts as {}, and its statuses are edited by keyboard alone", async () => {
    await forms.goTo("Tasks");
    expect(await forms.sign("Tasks")).toBe("Optional");
    await forms.control("Use a task board").press("Space");
    await expectSaved((spec) => spec.tasks, {});

    await forms.add("status", "blocked");
    expect(await forms.sign("Tasks")).toBe("Worth a look");
    await forms.control("Moves from in_progress").getByLabel("blocked").press("Space");
    await forms.button("Move blocked up").press("Enter");
    await keyboard().press("Enter");
    expect(await focused()).toBe("Move blocked up");
    await forms.type("Name of status in_review", "checking");
    await keyboard().press("Enter");
    await expectSaved(
      ({ tasks }) => [Object.keys(tasks.statuses ?? {}).join(), tasks.statuses?.in_progress.next.join()],
      ["pending,in_progress,checking,blocked,completed,failed", "checking,completed,failed,pending,blocked"],
    );
    expect(await forms.sign("Tasks")).toBe("Answered");
    await forms.heading.scrollIntoViewIfNeeded();
    await vscode.screenshot("spec-editor-tasks");
  });

  test("a predicate shows the fields that bear on it, and asks for the arbiter that it lacks", async () => {
    await forms.next();
    await forms.control("Use a knowledge graph").check();
    await forms.add("predicate", "founded_in");
    const predicate = forms.control("predicate founded_in");
    const field = (label: string) => predicate.getByLabel(label, { exact: true });
    expect(await field("Settle").count()).toBe(0);
    await field("Values").selectOption("one");
    await field("Settle").selectOption("arbiter");
    expect(await forms.sign("Knowledge")).toBe("Needs mending");
    await field("Arbiter").selectOption("editor");
    await field("Settle").selectOption("majority");
    await expectSaved((spec) => spec.knowledge, {
      predicates: { founded_in: { values: "one", settle: "majority", arbiter: "editor" } },
    });
    await vscode.screenshot("spec-editor-knowledge");
  });

  test("a move between phases is given to one agent, and the defaults can be had back", async () => {
    await forms.next();
    await forms.control("Use phases").check();
    const move = "Who may move from reflecting to complete";
    await tick(move, "All writers");
    await tick(move, "editor");
    await forms.button("Remove phase failed").click();
    await expectSaved((spec) => spec.phases?.states?.reflecting.next, {
      planning: ["*"],
      executing: ["*"],
      complete: ["editor"],
    });
    expect(await forms.control("The moves between phases").locator(".flow-label").allTextContents()).toEqual([
      "editor",
    ]);
    await forms.heading.scrollIntoViewIfNeeded();
    await vscode.screenshot("spec-editor-phases");
    await forms.button("Go back to the default").press("Enter");
    await forms.keys.isOn(forms.control("The moves between phases"));
    await expectSaved((spec) => spec.phases, {});
  });

  test("handoffs get a route, a budget and a private piece", async () => {
    await forms.next();
    await forms.control("Use handoffs").check();
    for (const [end, agent] of [
      ["From", "researcher"],
      ["To", "writer"],
    ] as const) {
      await tick(end, "All agents");
      await tick(end, agent);
    }
    await forms.type("Token budget", "1500");
    await tick("Private", "notes");
    await expectSaved((spec) => spec.handoffs, {
      routes: [{ from: ["researcher"], to: ["writer"] }],
      tokenBudget: 1500,
      private: ["notes"],
    });
    await vscode.screenshot("spec-editor-handoffs");
  });

  test("a collection indexes a piece, and its endpoint can be removed again", async () => {
    await forms.goTo("Memory");
    await forms.button("Details of lessons").click();
    await tick("Pieces", "article");
    await forms.type("URL", "https://a.invalid");
    await expectSaved((spec) => spec.memory.lessons.endpoint, { url: "https://a.invalid" });
    await vscode.screenshot("spec-editor-memory");
    await forms.button("Remove “Endpoint”").click();
    await expectSaved(({ memory: { lessons } }) => [lessons.pieces, lessons.endpoint], [["article"], undefined]);
  });

  test("the grid, the diagram and the review have the sections", async () => {
    await forms.goTo("Access grid");
    await forms.button("illustrator writes task board").click();
    await expectSaved((spec) => spec.tasks.writers, ["orchestrator", "researcher", "writer", "editor"]);
    const pressed = (name: string) => forms.button(name).getAttribute("aria-pressed");
    expect([await pressed("writer receives handoffs"), await pressed("writer sends handoffs")]).toEqual([
      "true",
      "false",
    ]);
    await vscode.screenshot("spec-editor-grid-sections");

    await forms.goTo("Review");
    expect(await forms.main.locator(".section-list").innerText()).toMatch(/Tasks: 6 statuses[^]*1 route, 1,500 tokens/);
    await vscode.screenshot("spec-editor-review-sections");
    await forms.goTo("Diagram");
    await forms.control("coordination").first().scrollIntoViewIfNeeded();
    await vscode.screenshot("spec-editor-diagram-sections");
    await forms.main.getByRole("button", { name: /^coordination knowledge graph/ }).click();
    expect(await forms.heading.innerText()).toContain("facts");
  });

  test("every field of the definition has a form, and axe finds nothing in any", async () => {
    const faults = [];
    const shown: string[] = [];
    for (const page of await forms.frame.locator(".step-label").allInnerTexts()) {
      await forms.goTo(page);
      const folded = forms.main.locator('[aria-expanded="false"]');
      while (await folded.count()) await folded.first().dispatchEvent("click");
      const paths = await forms.main.locator("[data-path]").evaluateAll((all) => all.map((one) => one.dataset.path!));
      shown.push(...paths.map((path) => `/${JSON.parse(path).join("/")}`));
      faults.push(...(await violationsIn(forms.frame)).map((violation) => `${page}: ${violation}`));
    }
    expect(faults).toEqual([]);
    const fields = fieldsIn(emittedSpecSchema());
    expect(fields).toEqual(expect.arrayContaining(["/locks/backoffMs/max", "/phases/states/[^/]+/next/[^/]+"]));
    expect(fields.filter((field) => !shown.some((path) => new RegExp(`^${field}$`).test(path)))).toEqual([]);
  });
}
