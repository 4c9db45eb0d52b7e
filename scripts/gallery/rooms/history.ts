import { join } from "node:path";
import type { Frame } from "playwright-core";
import { StateTree } from "../../vscode/state-tree.js";
import { TimeTravel } from "../../vscode/time-travel.js";
import { WhyView } from "../../vscode/why.js";
import type { Workbench } from "../../vscode/workbench.js";
import { runRelay } from "../furniture/relay-fleet.js";
import type { Room } from "../room.js";

async function askWhy(workbench: Workbench, piece: string): Promise<void> {
  await workbench.run("Fleet State: Why This Value?");
  await workbench.page.getByPlaceholder("Why is which value").fill(piece);
  await workbench.pick(piece);
}

/** Why, and the tree in the past. */
export const room: Room = {
  furnish: (folder) => runRelay(join(folder, "relay")),
  scenes: [
    {
      name: "why-unwritten",
      show: async (workbench: Workbench): Promise<Frame> => {
        await new StateTree(workbench).show();
        await askWhy(workbench, "unwritten");
        return workbench.webview('.why :text("The log shows no write")');
      },
    },
    {
      name: "why-deep",
      show: async (workbench: Workbench): Promise<Frame> => {
        await askWhy(workbench, "stage17");
        return (await WhyView.of(workbench, "quarterly-digest-17")).frame;
      },
    },
    {
      name: "time-travel",
      show: async (workbench: Workbench): Promise<Frame> => {
        await askWhy(workbench, "stage4");
        await WhyView.of(workbench, "notes-4");
        await workbench.run("Fleet State: Time Travel");
        const travel = await TimeTravel.of(workbench);
        await travel.dragTo(0.66);
        await travel.status();
        return travel.frame;
      },
    },
  ],
};
