import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import { useVsCode } from "./support/vscode.js";

function event(daysAgo: number, type: string): string {
  const timestamp = new Date(Date.now() - daysAgo * 86_400_000).toISOString();
  return `${JSON.stringify({ timestamp, agent_id: "writer", run_id: "r", event_type: type, payload: {} })}\n`;
}

const vscode = useVsCode(
  {
    "state-spec.json": { specVersion: 1, name: "blog", agents: { writer: {} }, events: { retention: { keepDays: 7 } } },
    "events.jsonl": event(30, "ancient") + event(20, "old") + event(1, "recent"),
  },
  { settings: { "window.dialogStyle": "custom" } },
);

test("Compact Log shows the dry run and asks, and an open panel follows the log through it", async () => {
  const { workbench, folder } = vscode;
  await workbench.run("Fleet State: Show Events");
  const log = await LogPanel.inPanel(workbench);
  const types = async () => (await log.grid.innerText()).match(/ancient|old|recent|afterwards/g);
  await expect.poll(types).toEqual(["ancient", "old", "recent"]);

  const dialog = workbench.page.getByRole("dialog").filter({ hasText: "Compact the log of blog?" });
  await workbench.run("Fleet State: Compact Log");
  await expect.poll(() => dialog.innerText()).toMatch(/Would rotate.*Would delete 2 events.*cannot be brought back/s);
  await vscode.screenshot("compact-question");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  expect(existsSync(join(folder, ".fleet"))).toBe(false);

  await workbench.run("Fleet State: Compact Log");
  await dialog.getByRole("button", { name: "Compact" }).click();
  await workbench.notification("Deleted 2 events").waitFor();
  await expect.poll(types).toEqual(["recent"]);
  appendFileSync(join(folder, "events.jsonl"), event(0, "afterwards"));
  await expect.poll(types).toEqual(["recent", "afterwards"]);
  await vscode.screenshot("compact-done");
});
