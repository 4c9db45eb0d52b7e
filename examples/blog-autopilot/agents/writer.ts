import { openFleet } from "../generated/fleet/index.js";
import { finished, think } from "./script.js";

await openFleet()
  .agent("writer", { fields: { model: "scripted" } })
  .run(async (me) => {
    const { topic } = await me.state.brief.read();
    // The second mistake. Without allowPartial this throws PartialStateError, and nothing is published.
    const { findings } = await me.state.research.read({ allowPartial: true });

    for (const [index, finding] of findings.entries()) {
      await think();
      const outline = await me.state.outline.readVersioned();
      await me.state.outline.write([...outline.value, `Part ${index + 1}`], { ifVersion: outline.version });
      await me.state.notes.update((notes) => [...notes, `Cite ${finding.source}`]);
    }

    await think();
    const paragraphs = findings.map((finding) => `${finding.claim} (${finding.source})\n`);
    await me.state.article.write(paragraphs.length > 0 ? [`# ${topic}\n`, ...paragraphs].join("\n") : "");
    await me.state.progress.update(finished("write"));
  });
