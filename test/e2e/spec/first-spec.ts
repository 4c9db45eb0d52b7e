import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { SpecEditor } from "../../../scripts/vscode/spec-editor.js";
import { loadSpec } from "../../../src/spec/spec-file.js";
import { fleetstate } from "../../support/cli.js";
import type { VsCode } from "./shared-window.js";

/** Hundreds of keys, after the start of the window. */
const PATIENCE_MS = 300_000;

export function firstSpecTests(vscode: VsCode) {
  test(
    "from an empty folder to generated code, with forms and the keyboard alone",
    async () => {
      const { workbench } = vscode;
      await workbench.run("Fleet State: New State Spec");
      await workbench.pick("Empty");
      const forms = await SpecEditor.showing(workbench);
      const { keys } = forms;
      const BACK = "Shift+Tab";

      async function press(target: Locator, key = "Enter", way = "Tab") {
        await keys.tabTo(target, way);
        await keys.press(key);
      }
      /** Tab selects what a box holds, and letters choose from a list. */
      async function type(label: string, text: string, way = "Tab") {
        await keys.tabTo(forms.control(label), way);
        await keys.type(text);
      }
      const add = (noun: string, ...names: string[]) => type(`New ${noun}`, `${names.join("\n")}\n`);
      const next = () => press(forms.main.getByRole("button", { name: /^Next:/ }));
      const radio = (name: string) => forms.main.getByRole("radio", { name });

      expect(await forms.sign("Start")).toBe("Not answered yet");
      await type("Name", "newsroom");
      await press(radio("Most state"), "ArrowDown");
      await press(radio("Not at all"), "Space");
      await press(radio("Full replay"), "Space");
      expect(await forms.sign("Start")).toBe("Answered");

      await next();
      await add("agent", "researcher", "writer", "spare");
      await press(forms.button("Remove agent spare"), "Enter", BACK);
      await keys.isOn(forms.control("New agent"));
      await add("piece", "research", "progress");
      expect(await forms.sign("Shared state")).toBe("Not answered yet");
      await press(forms.button("research"), "End");
      await keys.press("ArrowLeft", "ArrowLeft", "Space", "PageDown", "Home", "ArrowRight", "ArrowRight", "Space");
      await keys.isOn(forms.button("every agent writes progress"));
      expect(await forms.sign("Shared state")).toBe("Answered");

      await next();
      await type("Type of the value", "Group");
      await add("field of the value", "findings");
      await type("Type of findings", "List", BACK);
      await type("Type of each item of findings", "Group");
      await add("field of each item of findings", "verdict", "claim", "score", "spare");
      await press(forms.button("Remove field spare"), "Enter", BACK);
      await keys.isOn(forms.control("New field of each item of findings"));
      await press(forms.button("Move claim up"), "Enter", BACK);
      await keys.isOn(forms.button("Move claim down"));
      await type("Type of verdict", "Choice");
      await add("choice of verdict", "sure", "doubtful");
      await type("Type of score", "Number");
      await press(forms.control("score is required"), "Space");
      await press(forms.button("Details of score"));
      await type("Maximum", "0.95");
      // Passing through other types costs none of the fields.
      await keys.tabTo(forms.control("Type of each item of findings"), BACK);
      await keys.press("l", "ArrowUp");

      await press(forms.control("Pieces").getByRole("button", { name: "research" }), "ArrowDown", BACK);
      await keys.press("Enter");
      await type("File", "state.json");
      await type("Type of the value", "List");
      await press(forms.button("Fill in from the schema"));

      await next();
      expect(await forms.sign("Writers and locks")).toBe("Needs mending");
      await press(forms.button('Make it "locked"'));
      await keys.isOn(forms.control("Concurrency of progress"));

      await next();
      await add("event field", "model");
      await add("event type", "searched");
      await type("New field of the value", "query\n", BACK);

      await next();
      await add("collection", "lessons");
      await press(forms.control("Writers").getByLabel("All agents"), "ArrowRight", BACK);
      await keys.press("Space");
      await type("Half life (days)", "30");

      await keys.tabTo(forms.step("Memory"), BACK);
      await keys.tabTo(forms.step("Review"), "ArrowDown");
      await keys.press("Enter");
      await press(forms.button("Generate"));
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
        required: ["verdict", "claim"],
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
            schema: {
              type: "object",
              properties: { findings: { type: "array", items: item } },
              required: ["findings"],
            },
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
      expect(text).toMatch(/"claim": [^]*"verdict": [^]*"score": /);
      expect(text).toContain("// The roles in the fleet.");
      expect(readFileSync(join(vscode.folder, "generated/fleet/types.ts"), "utf8")).toContain('"sure" | "doubtful"');
      expect(fleetstate(vscode.folder, ["generate", "--check"]).status).toBe(0);
    },
    PATIENCE_MS,
  );
}
