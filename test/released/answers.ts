import { connect, type Connection } from "../mcp/connect.js";
import { fleetstate } from "../support/cli.js";
import { runProgram } from "./project.js";

/** One thing that a user's script asks of the stored fleet. */
export type Question = ({ cli: string[] } | { tool: string; with?: object } | { program: string }) & {
  /** Keys that hold prose, a new id or today's time. Only their type is promised. */
  varies?: string[];
};

/** Asks each question in turn. Some change the project, and later ones see that. */
export async function answersTo(project: string, questions: Question[]): Promise<unknown[]> {
  const server = await connect(project, ["--agent", "lead"]);
  const answers: unknown[] = [];
  try {
    for (const question of questions) answers.push(settled(await ask(project, server, question), project, question));
  } finally {
    await server.client.close();
  }
  return answers;
}

async function ask(project: string, server: Connection, question: Question): Promise<unknown> {
  if ("tool" in question) return server.call(question.tool, question.with);
  if ("program" in question) return JSON.parse(await runProgram(project, question.program));
  const { status, stdout, stderr } = fleetstate(project, [...question.cli, "--json"]);
  if (!stdout) throw new Error(`fleetstate ${question.cli.join(" ")} printed nothing:\n${stderr}`);
  const texts = question.cli[0] === "events" ? stdout.trim().split("\n") : [stdout];
  return { exit: status, printed: texts.map((text) => JSON.parse(text)) };
}

/** The answer as it would be in any folder, on any system and day. */
function settled(answer: unknown, project: string, { varies = [] }: Question): unknown {
  return JSON.parse(JSON.stringify(answer), (key, value) => {
    if (varies.includes(key) && value !== null) return `(${typeof value})`;
    if (typeof value !== "string" || !value.startsWith(project)) return value;
    return `.${value.slice(project.length).replaceAll("\\", "/")}`;
  });
}
