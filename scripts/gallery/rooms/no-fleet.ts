import { StateTree } from "../../vscode/state-tree.js";
import type { Room } from "../room.js";

/** What a new user sees first. */
export const room: Room = {
  furnish: () => {},
  scenes: [
    {
      name: "tree",
      show: async (workbench) => {
        await new StateTree(workbench).show();
        return undefined;
      },
    },
  ],
};
