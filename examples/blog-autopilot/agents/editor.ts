// The same agent as editor.py, for machines that have no Python.
import { openFleet } from "../generated/fleet/index.js";
import { finished, think } from "./script.js";

await openFleet()
  .agent("editor", { fields: { model: "scripted-typescript" } })
  .run(async (me) => {
    const article = await me.state.article.read();
    await think(2);
    if (article.trim() === "") {
      await me.state.reviews.append({ verdict: "revise", comment: "The article is blank." });
    } else {
      const outline = await me.state.outline.readVersioned();
      await me.state.outline.write([...outline.value, "Sources"], { ifVersion: outline.version });
      await me.state.reviews.append({ verdict: "approve" });
    }
    await me.state.progress.update(finished("review"));
  });
