import { agentSource, runSource, type Template } from "./template.js";

const spec = `{
  "specVersion": 1,
  "name": "",

  "agents": {
    "lead": { "description": "Splits the question into angles." },
    "researcher": { "description": "Claims angles and looks into them. Several run at once." },
    "writer": { "description": "Turns the findings into a draft." },
    "critic": { "description": "Revises the draft, and notes what the team should remember." }
  },

  "state": {
    "question": {
      "description": "What the team is asked. A person edits it.",
      "file": "question.txt",
      "format": "text",
      "concurrency": "read-only",
      "initial": "Why do bees swarm?"
    },
    // A revision takes too long to hold a lock for. A write that is based on an old version is refused instead.
    "draft": {
      "description": "The answer, as Markdown.",
      "file": "results/{run}/draft.md",
      "format": "text",
      "writers": ["writer", "critic"],
      "concurrency": "versioned"
    }
  },

  "tasks": {
    "description": "The sides of the question. Each goes to one researcher.",
    "writers": ["lead", "researcher"]
  },

  // Facts outlive the run. Give a predicate "values": "one", and two different answers become a conflict to settle.
  "knowledge": {
    "writers": ["researcher"],
    "predicates": {
      "finding": { "description": "A claim that bears on a question.", "schema": { "type": "string" } }
    }
  },

  "memory": {
    "lessons": {
      "description": "What earlier runs taught the team.",
      "writers": ["critic"],
      "readers": ["lead"],
      "halfLifeDays": 90
    }
  },

  "events": {
    "fields": { "model": { "type": "string" } },
    "types": {
      "searched": {
        "version": 1,
        "schema": { "type": "object", "required": ["query"], "properties": { "query": { "type": "string" } } }
      }
    }
  },

  "generate": [{ "language": "typescript", "out": "generated/fleet" }]
}
`;

const lead = `
    const question = (await me.state.question.read()).trim();
    // Recalling takes the fleetstate command, which fetches a small model when there is first something to search.
    const lessons = await me.memory.lessons.recall(question).then(
      ({ results }) => results.map(({ text }) => text),
      (error: Error) => {
        if (error.name !== "MemoryUnavailableError") throw error;
        console.log(error.message);
        return [];
      },
    );
    // Give the question and the lessons to your model here.
    console.log(\`Planning with \${lessons.length} lessons from earlier runs\`);
    for (const id of ["causes", "timing", "prevention"]) await me.tasks.add({ id, description: \`\${question} (\${id})\` });
`;

const researcher = `
    const subject = (await me.state.question.read()).trim();
    for (let angle = await me.tasks.claim(); angle; angle = await me.tasks.claim()) {
      // Call your search here.
      await me.events.emit("searched", { query: angle.description });
      const source = \`https://example.com/\${angle.id}\`;
      await me.knowledge.assert({ subject, predicate: "finding", object: \`A finding about \${angle.id}\`, source });
      await me.tasks.complete(angle.id);
    }
`;

const writer = `
    const subject = (await me.state.question.read()).trim();
    const findings = await me.knowledge.query({ subject, predicate: "finding" });
    const lines = new Set(findings.map(({ object, source }) => \`- \${object} (\${source})\`));
    await me.state.draft.write([\`# \${subject}\`, "", ...lines, ""].join("\\n"), { ifVersion: 0 });
`;

const critic = `
    const { value, version } = await me.state.draft.readVersioned();
    const findings = await me.knowledge.query({ predicate: "finding", run: me.runId });
    const revised = \`\${value}\\nChecked against \${findings.length} findings.\\n\`;
    await me.state.draft.write(revised, { ifVersion: version });
    await me.memory.lessons.remember("Ask for two sources for each claim.");
    console.log(revised);
`;

export const researchTeam: Template = {
  name: "research-team",
  title: "Research team",
  description:
    "Researchers claim angles and assert facts, a writer and a critic share a draft, and lessons are remembered.",
  spec,
  agents: {
    "lead.ts": agentSource("lead", lead),
    "researcher.ts": agentSource("researcher", researcher),
    "writer.ts": agentSource("writer", writer),
    "critic.ts": agentSource("critic", critic),
    "run.ts": runSource(`
  await launch("lead");
  await Promise.all([launch("researcher"), launch("researcher"), launch("researcher")]);
  await launch("writer");
  await launch("critic");
`),
  },
};
