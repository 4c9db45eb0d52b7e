import { agentSource, runSource, type Template } from "./template.js";

const spec = `{
  "specVersion": 1,
  "name": "",

  "agents": {
    "collector": { "description": "Gathers items about the request." },
    "analyst": { "description": "Scores the items." },
    "reporter": { "description": "Writes the report." }
  },

  // Each stage owns one file and reads the one before it, so nothing needs a lock.
  // With {run} in their paths, runs can overlap and each keeps its results.
  "state": {
    "request": {
      "description": "What the pipeline is asked for. A person edits it.",
      "file": "request.json",
      "concurrency": "read-only",
      "schema": { "type": "object", "required": ["topic"], "properties": { "topic": { "type": "string" } } },
      "initial": { "topic": "tide pools" }
    },
    "items": {
      "description": "What the collector found.",
      "file": "results/{run}/items.json",
      "writers": ["collector"],
      "readers": ["analyst"],
      "concurrency": "single-writer",
      "schema": { "type": "array", "items": { "type": "string" } }
    },
    "scores": {
      "description": "Each item with its score, the best first.",
      "file": "results/{run}/scores.json",
      "writers": ["analyst"],
      "readers": ["reporter"],
      "concurrency": "single-writer",
      "schema": {
        "type": "array",
        "items": {
          "type": "object",
          "required": ["item", "score"],
          "properties": { "item": { "type": "string" }, "score": { "type": "number", "minimum": 0 } }
        }
      }
    },
    "report": {
      "description": "The pipeline's result, as Markdown.",
      "file": "results/{run}/report.md",
      "format": "text",
      "writers": ["reporter"],
      "concurrency": "single-writer"
    }
  },

  "events": {
    "types": {
      "items_found": {
        "version": 1,
        "schema": { "type": "object", "required": ["count"], "properties": { "count": { "type": "integer" } } }
      }
    }
  },

  "generate": [{ "language": "typescript", "out": "generated/fleet" }]
}
`;

const collector = `
    const { topic } = await me.state.request.read();
    // Call your model or your search here.
    const items = [\`A history of \${topic}\`, \`\${topic} for beginners\`, \`Open questions about \${topic}\`];
    await me.state.items.write(items);
    await me.events.emit("items_found", { count: items.length });
`;

const analyst = `
    const items = await me.state.items.read();
    const scores = items.map((item) => ({ item, score: item.length }));
    await me.state.scores.write(scores.sort((a, b) => b.score - a.score));
`;

const reporter = `
    const { topic } = await me.state.request.read();
    const scores = await me.state.scores.read();
    const report = [\`# \${topic}\`, "", ...scores.map(({ item, score }) => \`- \${item} (\${score})\`), ""].join("\\n");
    await me.state.report.write(report);
    console.log(report);
`;

export const pipeline: Template = {
  name: "pipeline",
  title: "Pipeline",
  description: "Stages in a row. Each owns one file and reads the one before it.",
  spec,
  agents: {
    "collector.ts": agentSource("collector", collector),
    "analyst.ts": agentSource("analyst", analyst),
    "reporter.ts": agentSource("reporter", reporter),
    "run.ts": runSource(`
  for (const stage of ["collector", "analyst", "reporter"]) await launch(stage);
`),
  },
};
