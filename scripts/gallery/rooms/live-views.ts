import { join } from "node:path";
import type { Frame } from "playwright-core";
import { BoardView, KnowledgeView } from "../../vscode/coordination.js";
import { MemoryView } from "../../vscode/memory.js";
import { StateTree } from "../../vscode/state-tree.js";
import type { Workbench } from "../../vscode/workbench.js";
import { writeCrowdedFleet } from "../furniture/crowded-fleet.js";
import { CROWDED_SPEC, writeSpec } from "../furniture/crowded-spec.js";
import type { Room, Scene } from "../room.js";

/** A view of one of the fleets, alone in the editor. */
function scene(name: string, view: string, fleet: string, then: (workbench: Workbench) => Promise<Frame>): Scene {
  return {
    name,
    show: async (workbench) => {
      await new StateTree(workbench).show();
      await workbench.run("View: Close All Editors");
      await workbench.run(`Fleet State: Show ${view}`);
      await workbench.pick(fleet);
      return then(workbench);
    },
  };
}

const emptiness = (workbench: Workbench): Promise<Frame> => workbench.webview(".empty code");

/** The task board, the knowledge view and the memory view, of a fleet that has not run and of one in mid-run. */
export const room: Room = {
  furnish: async (folder) => {
    const sections = { tasks: {}, knowledge: {}, memory: { lessons: { writers: ["*"] } } };
    writeSpec(join(folder, "idle", "state-spec.json"), { name: "idle", agents: { scout: {} }, ...sections });
    await writeCrowdedFleet(join(folder, "busy"));
  },
  scenes: [
    scene("board-empty", "Tasks", "idle", emptiness),
    scene("board", "Tasks", CROWDED_SPEC.name, async (workbench) => {
      const board = await BoardView.of(workbench, "in_review");
      await board.column("in_progress").press("Home");
      await board.button("Release…").waitFor();
      return board.frame;
    }),
    scene("knowledge-empty", "Knowledge", "idle", emptiness),
    scene("knowledge", "Knowledge", CROWDED_SPEC.name, async (workbench) => {
      const view = await KnowledgeView.of(workbench);
      await view.frame.getByRole("grid").press("End");
      await view
        .button(/^Accept/)
        .first()
        .waitFor();
      return view.frame;
    }),
    scene("memory-empty", "Memory", "idle", async (workbench) => {
      const view = await MemoryView.of(workbench);
      await view.button("Add Memory").click();
      return view.frame;
    }),
    scene("memory", "Memory", CROWDED_SPEC.name, async (workbench) => {
      const view = await MemoryView.of(workbench);
      await view.field("Superseded and forgotten").check();
      await view.list.press("Home");
      await view.button("Forget…").waitFor();
      return view.frame;
    }),
  ],
};
