import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { LogPanel } from "../../vscode/log-panel.js";
import type { Workbench } from "../../vscode/workbench.js";
import { crowdedLog } from "../furniture/crowded-log.js";
import type { Room } from "../room.js";

let view: LogPanel;

/** The log view, in the panel at its default height and then as an editor. */
export const room: Room = {
  furnish: (folder) => {
    const files = {
      "quiet/state.json": '{ "tasks": [] }',
      "earnings-call-newsroom-for-emea/events.jsonl": crowdedLog(),
      "picture.jsonl": Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"),
    };
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(join(folder, path, ".."), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  },
  scenes: [
    {
      name: "empty",
      show: async (workbench: Workbench): Promise<Frame> => {
        view = await (await LogPanel.show(workbench)).choose("quiet");
        await view.frame.getByText("does not exist yet").waitFor();
        return view.frame;
      },
    },
    {
      name: "refused",
      show: async (): Promise<Frame> => {
        view = await view.choose("picture.jsonl");
        await view.frame.getByText("is a PNG image").waitFor();
        await view.search("agnet:writer");
        return view.frame;
      },
    },
    {
      name: "rows",
      show: async (): Promise<Frame> => {
        view = await view.choose("earnings-call");
        await view.select("Unreadable");
        await view.button(/findings$/).waitFor();
        return view.frame;
      },
    },
    {
      name: "completion",
      show: async (): Promise<Frame> => {
        await view.grid.press("Shift+F8");
        await view.query.fill("agent:");
        await view.frame.getByRole("option", { name: "planner-1" }).waitFor();
        await view.query.press("ArrowDown");
        return view.frame;
      },
    },
    {
      name: "timeline",
      show: async (): Promise<Frame> => {
        await view.search("");
        await view.tab("Timeline");
        await view.shape("planner-1: ").waitFor();
        return view.frame;
      },
    },
    {
      name: "editor",
      show: async (workbench: Workbench): Promise<Frame> => {
        await view.tab("Events");
        await view.menu("More Actions", "Open in an Editor Tab");
        await workbench.run("View: Toggle Panel Visibility");
        view = await LogPanel.inEditor(workbench, "planner-1");
        await view.search("-agent:scout-1 type:model_called,failed,state_read");
        await view.select("large");
        await view.act(view.value("in"), "Pin as a Column");
        await view.grid.focus();
        return view.frame;
      },
    },
    {
      name: "findings",
      show: async (): Promise<Frame> => {
        await view.button(/findings$/).click();
        await view.frame.getByRole("menuitem").first().click();
        await view.frame.locator(".row-findings").waitFor();
        await view.button(/findings$/).click();
        return view.frame;
      },
    },
    {
      name: "editor-timeline",
      show: async ({ page }: Workbench): Promise<Frame> => {
        await page.keyboard.press("Escape");
        await view.tab("Timeline");
        await view.shape("planner-1: ").waitFor();
        for (const key of ["ArrowDown", "ArrowDown"]) await view.frame.locator(".lane-plot").press(key);
        return view.frame;
      },
    },
  ],
};
