import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { StateTree } from "../../scripts/vscode/state-tree.js";
import { useVsCode } from "./support/vscode.js";

const vscode = useVsCode(
  {
    "state-spec.json": {
      specVersion: 1,
      name: "stranger",
      agents: { writer: {} },
      state: { step: { file: "state.json", key: "step", writers: ["writer"], concurrency: "single-writer" } },
      generate: [{ language: "typescript", out: "generated" }],
    },
    "state.json": { step: "drafting" },
    "events.jsonl": '{"ts":"2026-03-01T03:00:00Z","agent":"writer","type":"started"}\n',
  },
  { askForTrust: true, settings: { "security.workspace.trust.startupPrompt": "never" } },
);

test("an untrusted workspace is shown, and nothing in it is written", async () => {
  const { workbench } = vscode;
  const before = readdirSync(vscode.folder, { recursive: true }).sort();
  await workbench.page.locator(".statusbar").getByText("Restricted Mode").waitFor();

  const tree = new StateTree(workbench);
  await tree.show();
  await expect.poll(() => tree.text()).toContain("drafting");
  const log = await LogPanel.show(workbench);
  await expect.poll(() => log.column("agent")).toEqual(["writer"]);

  const offered = () => workbench.offered("Fleet State: ");
  await expect.poll(offered).toContain("Fleet State: Open State Spec");
  // The list is sorted by title, so Generate would be in sight above Open.
  await expect.poll(offered).not.toContain("Fleet State: Generate Accessors");
  expect(readdirSync(vscode.folder, { recursive: true }).sort()).toEqual(before);
});
