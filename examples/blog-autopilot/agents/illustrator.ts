import { openFleet } from "../generated/fleet/index.js";
import { finished, think } from "./script.js";

const PICTURES = { "cover.svg": 30, "risen.svg": 70 };

function jar(filled: number): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
  <rect x="25" y="${90 - filled}" width="50" height="${filled}" fill="wheat"/>
  <rect x="25" y="10" width="50" height="80" rx="4" fill="none" stroke="gray"/>
</svg>\n`;
}

await openFleet()
  .agent("illustrator", { fields: { model: "scripted" } })
  .run(async (me) => {
    for (const [name, filled] of Object.entries(PICTURES)) {
      const start = Date.now();
      await think(2);
      await me.events.emit("tool_called", { tool: "draw", ms: Date.now() - start });
      await me.state.images.at(name).write(new TextEncoder().encode(jar(filled)));
    }
    await me.state.progress.update(finished("illustrate"));
  });
