import { agentSource, runSource, type Template } from "./template.js";

const spec = `{
  "specVersion": 1,
  "name": "",

  "agents": {
    "lead": { "description": "Splits the question into angles." },
    "researcher": { "description": "Looks into one angle. Several run at once." },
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
    "angles": {
      "description": "The sides of the question, one for each researcher.",
      "file": "results/{run}/angles.json",
      "writers": ["lead"],
      "concurrency": "single-writer",
      "schema": { "type": "array", "items": { "type": "string" }, "minItems": 1 }
    },
    // Researchers only add, so they never wait for each other.
    "findings": {
      "description": "Each claim, with where it came from.",
      "file": "results/{run}/findings.jsonl",
      "writers": ["researcher"],
      "readers": ["writer", "critic"],
      "concurrency": "append-only",
      "schema": {
        "type": "object",
        "required": ["claim", "source"],
        "properties": { "claim": { "type": "string" }, "source": { "type": "string" } }
      }
    },
    // A revision takes too long to hold a lock for. A write that is based on an old version is refused instead.
    "draft": {
      "description": "The answer, as Markdown.",
      "file": "results/{run}/draft.md",
      "format": "text",
      "writers": ["writer", "critic"],
      "concurrency": "versioned"
    },
    // With no {run} in its path, this builds up from run to run.
    "lessons": {
      "description": "What earlier runs taught the team.",
      "file": "lessons.jsonl",
      "writers": ["critic"],
      "readers": ["lead"],
      "concurrency": "append-only",
      "schema": { "type": "object", "required": ["lesson"], "properties": { "lesson": { "type": "string" } } }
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
    // Give the question and the lessons to your model here.
    const lessons = await me.state.lessons.read();
    console.log(\`Planning with \${lessons.length} lessons from earlier runs\`);
    await me.state.angles.write(["causes", "timing", "prevention"]);
`;

const researcher = `
    const angle = (await me.state.angles.read())[Number(process.argv[2] ?? 0)];
    if (!angle) return;
    const query = \`\${(await me.state.question.read()).trim()} (\${angle})\`;
    // Call your search here.
    await me.events.emit("searched", { query });
    await me.state.findings.append({ claim: \`A finding about \${angle}\`, source: \`https://example.com/\${angle}\` });
`;

const writer = `
    const question = (await me.state.question.read()).trim();
    const lines = (await me.state.findings.read()).map(({ claim, source }) => \`- \${claim} (\${source})\`);
    await me.state.draft.write([\`# \${question}\`, "", ...lines, ""].join("\\n"), { ifVersion: 0 });
`;

const critic = `
    const { value, version } = await me.state.draft.readVersioned();
    const findings = await me.state.findings.read();
    const revised = \`\${value}\\nChecked against \${findings.length} findings.\\n\`;
    await me.state.draft.write(revised, { ifVersion: version });
    await me.state.lessons.append({ lesson: "Ask for two sources for each claim." });
    console.log(revised);
`;

export const researchTeam: Template = {
  name: "research-team",
  title: "Research team",
  description:
    "Researchers add findings side by side, a writer and a critic share a draft, and lessons outlive the run.",
  spec,
  agents: {
    "lead.ts": agentSource("lead", lead),
    "researcher.ts": agentSource("researcher", researcher),
    "writer.ts": agentSource("writer", writer),
    "critic.ts": agentSource("critic", critic),
    "run.ts": runSource(`
  await launch("lead");
  await Promise.all(["0", "1", "2"].map((angle) => launch("researcher", angle)));
  await launch("writer");
  await launch("critic");
`),
  },
};
