import { agentSource, runSource, type Template } from "./template.js";

const spec = `{
  "specVersion": 1,
  "name": "",

  "agents": {
    "supervisor": { "description": "Posts the jobs, and sums up when they are done." },
    "worker": { "description": "Takes open jobs until none is left. Several run at once." }
  },

  "state": {
    // Everyone changes the board, so it is locked: two workers can never take the same job.
    "board": {
      "description": "The jobs of this run, and who has each.",
      "file": "state.json",
      "key": "board",
      "writers": ["supervisor", "worker"],
      "concurrency": "locked",
      "lifetime": "run",
      "schema": { "type": "array", "items": { "$ref": "#/$defs/Job" } },
      "initial": []
    },
    // Results have a file each, which keeps the board small and its lock brief.
    "results": {
      "description": "The result of each job, by the job's id.",
      "file": "results/{run}/{name}.json",
      "writers": ["worker"],
      "readers": ["supervisor"],
      "concurrency": "single-writer",
      "schema": { "type": "object", "required": ["answer"], "properties": { "answer": { "type": "string" } } }
    },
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

  "events": {
    "types": {
      "job_done": {
        "version": 1,
        "schema": { "type": "object", "required": ["job"], "properties": { "job": { "type": "string" } } }
      }
    }
  },

  "$defs": {
    "Job": {
      "type": "object",
      "required": ["id", "goal", "status"],
      "properties": {
        "id": { "type": "string" },
        "goal": { "type": "string" },
        "status": { "enum": ["open", "taken", "done"] },
        "worker": { "type": "string" }
      }
    }
  },

  "generate": [{ "language": "typescript", "out": "generated/fleet" }]
}
`;

const supervisorBody = `
    if (process.argv[2] === "plan") {
      const goals = ["List the risks", "Estimate the cost", "Draft a schedule", "Name the owners", "Plan the launch"];
      await me.state.board.update(() => goals.map((goal, index) => ({ id: \`job-\${index + 1}\`, goal, status: "open" })));
      return;
    }
    const answers: string[] = [];
    for (const job of await me.state.board.read()) answers.push((await me.state.results.at(job.id).read()).answer);
    await me.state.summary.write(answers);
    console.log(answers.join("\\n"));
`;

const worker = `
    const worker = process.argv[2] ?? "worker";
    for (;;) {
      // The function runs under the lock, so the job that it finds open is this worker's alone.
      await me.state.board.update((jobs) => {
        const next = jobs.find((job) => job.status === "open");
        return jobs.map((job) => (job === next ? { ...job, status: "taken", worker } : job));
      });
      const mine = (await me.state.board.read()).find((job) => job.worker === worker && job.status === "taken");
      if (!mine) return;

      // Call your model here.
      await me.state.results.at(mine.id).write({ answer: \`\${mine.goal}: done by \${worker}\` });
      await me.state.board.update((jobs) => jobs.map((job) => (job.id === mine.id ? { ...job, status: "done" } : job)));
      await me.events.emit("job_done", { job: mine.id });
    }
`;

export const supervisor: Template = {
  name: "supervisor",
  title: "Supervisor and workers",
  description: "A supervisor posts jobs on a locked blackboard, and several workers take them.",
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
