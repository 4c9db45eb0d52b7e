import { openFleet } from "../generated/fleet/index.js";
import { FINDINGS, finished, RateLimitError, search } from "./script.js";

const researcher = openFleet().agent("researcher", { fields: { model: "scripted" } });

try {
  await researcher.run(async (me) => {
    const { topic } = await me.state.brief.read();
    const findings = [];
    try {
      for (let page = 0; page < FINDINGS.length; page++) {
        const start = Date.now();
        findings.push(await search(page));
        await me.events.emit("tool_called", { tool: "search", query: topic, ms: Date.now() - start });
      }
    } catch (error) {
      // What was found is kept, and marked so that nobody takes it for the whole.
      await me.state.research.write({ findings }, { status: "partial", note: "rate limited" });
      await me.state.progress.update((progress) => ({
        ...progress,
        errors: [...progress.errors, "search: rate limited"],
      }));
      throw error;
    }
    await me.state.research.write({ findings });
    await me.state.progress.update(finished("research"));
  });
} catch (error) {
  // The first mistake: the failure is in the log, but the exit code tells the orchestrator to carry on.
  if (!(error instanceof RateLimitError)) throw error;
}
