import { agentSource, runSource, type Template } from "./template.js";

const spec = `{
  "specVersion": 1,
  "name": "",

  "agents": {
    "supervisor": { "description": "Posts the tasks, and sums up when they are done." },
    "worker": { "description": "Claims tasks until none is left. Several run at once." }
  },

  // A claim is atomic, so two workers never get the same task. If a worker dies, its task returns to the board.
  "tasks": {
    "description": "The work of this run.",
    "maxAttempts": 3,
    "result": { "type": "object", "required": ["answer"], "properties": { "answer": { "type": "string" } } }
  },

  "state": {
    "summary": {
      "description": "The answers of the latest run.",
      "file": "state.json",
      "key": "summary",
      "writers": ["supervisor"],
      "concurrency": "single-writer",
      "lifetime": "run",
      "schema": { "type": "array", "items": { "type": "string" } }
    }
  },

  "generate": [{ "language": "typescript", "out": "generated/fleet" }]
}
`;

const supervisorBody = `
    if (process.argv[2] === "plan") {
      const goals = ["List the risks", "Estimate the cost", "Draft a schedule", "Name the owners", "Plan the launch"];
      for (const [index, goal] of goals.entries()) await me.tasks.add({ id: \`task-\${index + 1}\`, description: goal });
      return;
    }
    const tasks = await me.tasks.list();
    const answers = tasks.map((task) => task.result?.answer ?? \`\${task.description}: \${task.status}\`);
    await me.state.summary.write(answers);
    console.log(answers.join("\\n"));
`;

const worker = `
    const worker = process.argv[2] ?? "worker";
    for (let task = await me.tasks.claim(); task; task = await me.tasks.claim()) {
      // Call your model here.
      await me.tasks.complete(task.id, { answer: \`\${task.description}: done by \${worker}\` });
    }
`;

export const supervisor: Template = {
  name: "supervisor",
  title: "Supervisor and workers",
  description: "A supervisor posts tasks on a board, and several workers claim them.",
  spec,
  agents: {
    "supervisor.ts": agentSource("supervisor", supervisorBody),
    "worker.ts": agentSource("worker", worker),
    "run.ts": runSource(`
  await launch("supervisor", "plan");
  await Promise.all(["worker-1", "worker-2", "worker-3"].map((name) => launch("worker", name)));
  await launch("supervisor", "sum-up");
`),
  },
};
