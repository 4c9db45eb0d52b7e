import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SpecEditor } from "../../vscode/spec-editor.js";
import { StateTree } from "../../vscode/state-tree.js";
import { CROWDED_SPEC, LONG_AGENT, writeSpec } from "../furniture/crowded-spec.js";
import type { Room, Scene } from "../room.js";

const MISTAKES = {
  verdicts: { file: "verdicts.json", writers: ["editor", "writer"], concurrency: "single-writer" },
  title: { file: "../title.md", format: "text", writers: ["wirter"], concurrency: "single-writer" },
};

const TORN = `{
  "specVersion": 1,
  "name": "torn",
  "agents": { "writer": {}
    "editor": {} }
}`;

/** A page of one of the specs. `then` goes on from its top. */
function scene(name: string, spec: string, page: string, then?: (forms: SpecEditor) => Promise<unknown>): Scene {
  return {
    name,
    show: async (workbench) => {
      const file = `${spec}.state-spec.json`;
      if ((await workbench.activeTab.filter({ hasText: file }).count()) === 0) {
        await new StateTree(workbench).show();
        await workbench.open(file);
      }
      const forms = await SpecEditor.showing(workbench, spec);
      await forms.goTo(page);
      await then?.(forms);
      return forms.frame;
    },
  };
}

/** The forms of a spec that is empty, one that is crowded and has mistakes, and one that does not parse. */
export const room: Room = {
  furnish: (folder) => {
    writeSpec(join(folder, "empty.state-spec.json"), { name: "empty", root: "empty", agents: {} });
    const state = { ...CROWDED_SPEC.state, ...MISTAKES };
    writeSpec(join(folder, "crowded.state-spec.json"), { ...CROWDED_SPEC, name: "crowded", root: "crowded", state });
    writeFileSync(join(folder, "torn.state-spec.json"), TORN);
  },
  scenes: [
    scene("start", "empty", "Start"),
    scene("torn", "torn", "Shared state"),
    scene("state", "crowded", "Shared state"),
    scene("builder", "crowded", "Files and schemas", (forms) => forms.button("Details of claim").click()),
    scene("locks", "crowded", "Writers and locks"),
    scene("tasks", "crowded", "Tasks", (forms) => forms.control("Name of status in_review").focus()),
    scene("knowledge", "crowded", "Knowledge", (forms) => forms.control("New predicate").focus()),
    scene("phases", "crowded", "Phases", (forms) => forms.control("Name of phase executing").focus()),
    scene("handoffs", "crowded", "Handoffs"),
    scene("review", "crowded", "Review"),
    scene("diagram", "crowded", "Diagram"),
    scene("grid", "crowded", "Access grid", (forms) => forms.main.getByTitle("findings").first().press("ArrowRight")),
    scene("code", "crowded", "Code preview", (forms) => forms.choose("Agent", LONG_AGENT)),
  ],
};
