import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { generateAccessors } from "../../../src/codegen/generate.js";
import { copyDemo, runDemo } from "../../../src/demo/demo-fleet.js";
import { loadSpec } from "../../../src/spec/spec-file.js";
import { writeFiles } from "../../../test/support/workspace.js";
import { RESEARCH_SPEC, researchUnderWay } from "../../../test/views/research-fleet.js";
import { StateTree } from "../../vscode/state-tree.js";
import type { Workbench } from "../../vscode/workbench.js";
import type { Room, Scene } from "../room.js";

const many = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

async function furnish(folder: string): Promise<void> {
  copyDemo(join(folder, "blog"));
  const blog = loadSpec(join(folder, "blog", "state-spec.json"));
  await generateAccessors(blog);
  process.env.BEAT_MS = "1";
  await runDemo(blog, () => {});

  writeFiles(join(folder, "research"), { "state-spec.json": RESEARCH_SPEC });
  const research = (await researchUnderWay(join(folder, "research"))) as { analyst: { complete: () => Promise<void> } };
  await research.analyst.complete();

  const deadPid = spawnSync(process.execPath, ["--version"]).pid;
  const crowd = join(folder, "crowd");
  writeFiles(crowd, {
    "state.json": { a_key_with_a_name_that_is_longer_than_the_side_bar: "and a value", pending: many(5000) },
    "state.json.lock": { pid: deadPid, agent: "summariser-of-quarterly-filings" },
    "queue-state.json": '{\n  "next": ',
    "queue-state.json.lock": { pid: process.pid, agent: "worker-3" },
    ...Object.fromEntries(many(250).map((index) => [`results/part-${index}.md`, "text"])),
  });
  const events = [
    ...many(9).map((index) => ({ agent: `worker-${index}`, event: "started" })),
    { agent: "worker-0", event: "failed", payload: { error: "The model's answer was cut off at 4,096 tokens" } },
  ];
  for (const event of events)
    appendFileSync(join(crowd, "events.jsonl"), `${JSON.stringify({ ts: Date.now(), ...event })}\n`);
}

/** A scene with one fleet unfolded. */
function scene(name: string, fleet: string, then: (tree: StateTree, workbench: Workbench) => Promise<unknown>): Scene {
  return {
    name,
    show: async (workbench) => {
      const tree = new StateTree(workbench);
      await tree.show();
      await tree.row("blog-autopilot");
      await tree.press("Collapse All");
      await tree.expand(fleet);
      await then(tree, workbench);
      return undefined;
    },
  };
}

/** The native views: the tree, Problems, a hover, a quick pick and a dialog. */
export const room: Room = {
  furnish,
  scenes: [
    scene("sections", RESEARCH_SPEC.name, async (tree) => {
      for (const row of ["Phase", "Knowledge", "Handoffs"]) await tree.expand(row);
    }),
    scene("findings", "blog-autopilot", async (tree, workbench) => {
      for (const row of ["results", "Agents", "Findings", "partial-read"]) await tree.expand(row);
      await workbench.run("Fleet State: Show Findings");
    }),
    scene("hover", "blog-autopilot", async (tree, workbench) => {
      await tree.expand("state.json");
      await tree.click("state.json", "progress");
      await workbench.page.locator(".view-line", { hasText: '"progress"' }).waitFor();
      await workbench.run("Show or Focus Hover");
      await workbench.page.locator(".monaco-hover", { hasText: "Revisions" }).waitFor();
    }),
    scene("crowded", "crowd", async (tree) => {
      for (const row of ["Locks", "Agents", "results", "state.json", "queue-state.json"]) await tree.expand(row);
    }),
    scene("locks", "crowd", async (tree, workbench) => {
      await tree.expand("Locks");
      await workbench.run("Fleet State: Break Lock");
      await workbench.page.getByPlaceholder("Which lock?").waitFor();
    }),
    {
      name: "break-lock",
      show: async (workbench: Workbench): Promise<undefined> => {
        await workbench.pick("queue-state.json.lock");
        await workbench.page.locator(".monaco-dialog-box").waitFor();
        return undefined;
      },
    },
  ],
};
