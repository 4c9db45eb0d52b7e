// The same agent as researcher.py. Start as many of either as you like.
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { openFleet } from "../generated/fleet/index.js";

/** Stands in for a model and its tools. */
async function lookUp(source: string): Promise<Record<string, string | number>> {
  await setTimeout(Number(process.env.BEAT_MS ?? 1500));
  return JSON.parse(await readFile("sources.json", "utf8"))[source];
}

await openFleet()
  .agent("researcher")
  .run(async (me) => {
    await me.phase.waitFor((phase) => phase !== "planning");
    for (let task; (task = await me.tasks.waitToClaim({ untilIdle: true }));) {
      const { company, source } = task.input;
      for (const [predicate, object] of Object.entries(await lookUp(source))) {
        await me.knowledge.assert({ subject: company, predicate, object, source });
      }
      await me.tasks.complete(task.id);
    }
  });
