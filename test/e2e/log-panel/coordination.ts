import { createHash } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { LogPanel } from "../../../scripts/vscode/log-panel.js";
import { line } from "../../log-panel/sample-log.js";
import { writeFiles } from "../../support/workspace.js";
import type { useVsCode } from "../support/vscode.js";

const packetOf = (id: string) => `{ "directive": "Errand ${id}" }\n`;
const hashOf = (id: string) => createHash("sha256").update(packetOf(id)).digest("hex");

function event(seconds: number, invocation: string, type: string, payload: any = {}) {
  const attachments = /^handoff(_received)?$/.test(type) ? { packet: { blob: hashOf(payload.id) } } : undefined;
  return line(seconds, invocation.replace(/\d$/, ""), "team", type, payload, {
    invocation_id: invocation,
    attachments,
  });
}

const [survey, draft, review] = [
  { id: "survey", from: "lead", to: "scout" },
  { id: "draft", from: "lead", to: "writer" },
  { id: "review", from: "writer", to: "critic" },
];
const notes = { piece: "notes", file: "notes.json", rev: 1 };

/** The first writer dies holding its handoff, and no critic ever comes. */
const LOG = [
  event(0, "lead", "started"),
  event(3, "lead", "phase_changed", { from: "planning", to: "executing", note: "<b>go</b>" }),
  event(4, "lead", "handoff", survey),
  event(5, "scout", "started"),
  event(6, "scout", "handoff_received", { ...survey, delivery: 1 }),
  event(7, "scout", "state_written", notes),
  event(8, "scout", "handoff_completed", { ...survey, delivery: 1 }),
  event(8.5, "scout", "completed"),
  event(9, "lead", "state_read", notes),
  event(10, "lead", "handoff", draft),
  event(11, "writer1", "started"),
  event(11.5, "writer1", "handoff_received", { ...draft, delivery: 1 }),
  event(17, "writer2", "started"),
  event(18, "writer2", "handoff_released", { ...draft, delivery: 1 }),
  event(19, "writer2", "handoff_received", { ...draft, delivery: 2 }),
  event(21, "lead", "phase_changed", { from: "executing", to: "observing" }),
  event(24, "writer2", "handoff", review),
  event(25, "writer2", "completed"),
  event(26, "lead", "completed"),
].join("");

export function describeCoordination(vscode: ReturnType<typeof useVsCode>) {
  let panel: LogPanel;
  const editorText = async () =>
    (await vscode.workbench.page.locator(".editor-instance .view-lines").innerText()).replace(/\s/g, " ");

  describe("phases and handoffs, in a log with no spec", () => {
    beforeAll(async () => {
      const blobs = [survey, draft, review].map(({ id }) => [`blog/.fleet/blobs/${hashOf(id)}`, packetOf(id)]);
      writeFiles(vscode.folder, { "blog/events.jsonl": LOG, ...Object.fromEntries(blobs) });
      await vscode.workbench.run("Fleet State: Choose a Log");
      await vscode.workbench.pick("blog");
      panel = await LogPanel.inPanel(vscode.workbench, "blog");
      await panel.tab("Timeline");
    });

    test("the timeline has a band for each phase and an arrow for each delivery", async () => {
      const texts = (selector: string) => panel.frame.locator(selector).allTextContents();
      await expect.poll(() => texts(".phase")).toEqual(["planning", "executing", "observing"]);
      expect(await panel.shape("executing").getAttribute("title")).toBe(
        "Phase executing, 18 s, begun by lead: <b>go</b>",
      );
      expect(await texts(".handoff title")).toEqual([
        "Handoff from lead to scout: completed",
        "Handoff from lead to writer: put back",
        "Handoff from lead to writer: delivered again (2), taken",
        "Handoff from writer to critic: not yet taken",
      ]);
      expect(await texts(".handoff text")).toEqual(["put back", "delivery 2", "to critic, not yet taken"]);
      await vscode.screenshot("panel-coordination");
    });

    test("a click or Enter opens the packet, and Shift+Enter goes to the event", async () => {
      await panel.shape("lead to scout").locator(".envelope").click();
      await expect.poll(editorText).toContain("Errand survey");

      const plot = panel.frame.getByRole("listbox", { name: /^Timeline/ });
      const chosen = () => panel.frame.locator('.shape[aria-selected="true"] title').textContent();
      for (const key of ["ArrowDown", "ArrowRight"]) await plot.press(key);
      await expect.poll(chosen).toContain("put back");
      await plot.press("Enter");
      await expect.poll(editorText).toContain("Errand draft");
      await plot.press("Shift+Enter");
      await expect.poll(() => panel.selected("summary")).toBe("lead → writer · draft");
      expect(await panel.selected("type")).toBe("handoff_received");
    });
  });
}
