import { StateTree } from "../../vscode/state-tree.js";
import { Walkthrough } from "../../vscode/walkthrough.js";
import type { Workbench } from "../../vscode/workbench.js";
import type { Room, Scene } from "../room.js";

const STEPS = [
  ["demo", "Watch a fleet at work", "What you will see"],
  ["why", "Find out what went wrong", "From a result back to its cause"],
  ["spec", "Design your own state", "One file says who may write what"],
  ["generate", "Generate the accessors", "Code that you can read and commit"],
  ["agent", "Run your first agent", "Run the template"],
  ["python", "Add an agent in Python", "The same state, from Python"],
] as const;

let walkthrough: Walkthrough | undefined;

/** What a new user sees first. */
export const room: Room = {
  furnish: () => {},
  scenes: [
    {
      name: "tree",
      show: async (workbench: Workbench): Promise<undefined> => {
        const tree = new StateTree(workbench);
        await tree.show();
        await tree.view.getByText("There is no fleet here yet").waitFor();
        return undefined;
      },
    },
    ...STEPS.map(([name, title, heading]): Scene => ({
      name: `walkthrough-${name}`,
      show: async (workbench) => {
        walkthrough ??= await Walkthrough.open(workbench);
        await walkthrough.goTo(title, heading);
        return undefined;
      },
    })),
  ],
};
