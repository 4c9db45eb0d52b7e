import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SpecEditor } from "../../../scripts/vscode/spec-editor.js";
import { loadSpec } from "../../../src/spec/spec-file.js";
import { fleetstate } from "../../support/cli.js";
import type { VsCode } from "./shared-window.js";

export function firstSpecTests(vscode: VsCode) {
  test("from an empty folder to generated code, with forms alone", async () => {
    const { workbench } = vscode;
    await workbench.run("Fleet State: New State Spec");
    await workbench.pick("Empty");
    const forms = await SpecEditor.showing(workbench);

    expect(await forms.sign("Start")).toBe("Not answered yet");
    await forms.type("Name", "newsroom");
    for (const answer of ["Little or nothing", "Not at all", "Full replay"]) await forms.main.getByText(answer).click();
    expect(await forms.sign("Start")).toBe("Answered");
    await vscode.screenshot("spec-editor-first-start");

    await forms.next();
    await forms.add("agent", "researcher", "writer");
    await forms.add("piece", "research", "progress");
    expect(await forms.sign("Shared state")).toBe("Not answered yet");
    for (const grant of ["researcher writes research", "every agent writes progress"])
      await forms.button(grant).click();
    expect(await forms.sign("Shared state")).toBe("Answered");
    await vscode.screenshot("spec-editor-first-state");

    await forms.next();
    await forms.choose("Type of the value", "Group of fields");
    await forms.add("field of the value", "findings");
    await forms.choose("Type of findings", "List");
    await forms.choose("Type of each item of findings", "Group of fields");
    await forms.add("field of each item of findings", "claim", "verdict", "score");
    await forms.choose("Type of verdict", "Choice");
    await forms.add("choice of verdict", "sure", "doubtful");
    await forms.choose("Type of score", "Number");
    await forms.control("score is required").uncheck();
    await forms.button("Details of score").click();
    await forms.type("Maximum", "0.95");
    await vscode.screenshot("spec-editor-first-builder");
    await forms.showPiece("progress");
    await forms.type("File", "state.json");
    await forms.choose("Type of the value", "List");
    await forms.button("Fill in from the schema").click();

    await forms.next();
    expect(await forms.sign("Writers and locks")).toBe("Needs mending");
    await vscode.screenshot("spec-editor-first-locks");
    await forms.choose("Concurrency of progress", "locked");

    await forms.next();
    await forms.add("event field", "model");
    await forms.add("event type", "searched");
    await forms.add("field of the value", "query");
    await vscode.screenshot("spec-editor-first-events");

    await forms.next();
    await forms.add("collection", "lessons");
    await forms.control("Writers").getByLabel("researcher").check();
    await forms.type("Half life (days)", "30");

    await forms.goTo("Review");
    await vscode.screenshot("spec-editor-first-review");
    await forms.button("Generate").click();
    await expect.poll(() => existsSync(join(vscode.folder, "generated/fleet/index.ts"))).toBe(true);
    await workbench.notification("Generated").waitFor();

    const { written, text } = loadSpec(join(vscode.folder, "state-spec.json"));
    const item = {
      type: "object",
      properties: {
        claim: { type: "string" },
        verdict: { enum: ["sure", "doubtful"] },
        score: { type: "number", maximum: 0.95 },
      },
      required: ["claim", "verdict"],
    };
    expect(written).toEqual({
      specVersion: 1,
      name: "newsroom",
      agents: { researcher: {}, writer: {} },
      state: {
        research: {
          file: "results/research.json",
          lifetime: "run",
          concurrency: "single-writer",
          writers: ["researcher"],
          schema: { type: "object", properties: { findings: { type: "array", items: item } }, required: ["findings"] },
        },
        progress: {
          file: "state.json",
          lifetime: "run",
          concurrency: "locked",
          writers: ["*"],
          schema: { type: "array", items: { type: "string" } },
          initial: [],
        },
      },
      events: {
        fields: { model: { type: "string" } },
        types: {
          searched: {
            version: 1,
            schema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
          },
        },
      },
      memory: { lessons: { writers: ["researcher"], halfLifeDays: 30 } },
      generate: [{ language: "typescript", out: "generated/fleet" }],
    });
    expect(text).toContain("// The roles in the fleet.");
    expect(readFileSync(join(vscode.folder, "generated/fleet/types.ts"), "utf8")).toContain('"sure" | "doubtful"');
    expect(fleetstate(vscode.folder, ["generate", "--check"]).status).toBe(0);
  });
}
