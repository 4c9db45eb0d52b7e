import { HandoffRefusedError, openFleet } from "../generated/fleet/index.js";

const company = "Acme";
const plan = { website: [], register: [], newspaper: [], catalogue: ["website"] };

await openFleet()
  .agent("supervisor")
  .run(async (me) => {
    await me.knowledge.assert({ subject: company, predicate: "founded", object: 1998, source: "the client's request" });
    for (const [source, dependsOn] of Object.entries(plan)) {
      await me.tasks.add({ id: source, description: `Read the ${source}`, dependsOn, input: { company, source } });
    }
    await me.phase.to("researching");
    const read = await me.tasks.waitFor((tasks) => tasks.every(({ status }) => status === "completed"));

    const summary = `We read ${read.map(({ id }) => id).join(", ")}. The facts are in the knowledge graph.`;
    const errand = { to: "writer", task: company, directive: `Write a profile of ${company}.`, summary } as const;
    const { id } = await me.handoff(errand).catch(async (error) => {
      if (!(error instanceof HandoffRefusedError && error.reason === "conflict")) throw error;
      await me.phase.to("settling", { note: error.message });
      console.log(`${error.message}\nUse the Knowledge view in VS Code, or run: fleetstate facts conflicts`);
      await me.knowledge.waitFor((disputed) => disputed.length === 0, { status: "disputed" });
      return me.handoff(errand);
    });
    await me.phase.to("writing");
    await me.handoffs.waitFor({ id, status: "completed" });

    console.log(await me.state.report.read());
    await me.phase.to("complete");
  });
