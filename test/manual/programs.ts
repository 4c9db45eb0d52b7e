// Turns a sample into a whole program. The manual's comments are claims, which the program checks:
//
//   // As the writer                      the sample runs in an invocation of that agent, as `me`
//   call(); // throws SomeError           or, in Python, `# raises SomeError`
//   call(); // does not compile
//   console.log(value); // what it prints
import type { Block } from "./pages.js";

const agentOf = ({ text }: Block) => /^(?:\/\/|#) As the (\w+)$/m.exec(text)?.[1];

export function outputOf({ text, prints }: Block): string {
  const comments = [...text.matchAll(/^ *(?:console\.log|print)\(.*\);? +(?:\/\/|#) (.*)/gm)];
  return prints ?? comments.map(([, printed]) => printed).join("\n");
}

/** The model gives a finding that breaks the schema, and mends it when it is told to. */
const TYPESCRIPT_GIVEN = `
import { rejects } from "node:assert/strict";
const askModel = async (prompt: string): Promise<string> =>
  JSON.stringify({ findings: [prompt.includes("refused") ? { claim: "a", source: "b" } : { claim: "a", confidence: 2 }] });
`;

export function typescriptProgram(block: Block): string {
  const agent = agentOf(block);
  const body = block.text
    .replace(/^(.*) \/\/ throws (\w+)$/gm, 'await rejects(async () => { $1 }, { name: "$2" });')
    .replace(/^(.*) \/\/ does not compile.*/gm, "void (async () => {\n// @ts-expect-error\n$1\n});");
  return [
    TYPESCRIPT_GIVEN,
    body.includes("import ")
      ? ""
      : 'import { openFleet } from "./generated/fleet/index.js"; const fleet = openFleet();',
    agent ? `await fleet.agent("${agent}").run(async (me) => {\n${body}});` : body,
  ].join("\n");
}

const PYTHON_GIVEN = `
from unittest import TestCase
from generated import fleet_py
def ask_model(prompt): return "An answer."
`;

export function pythonProgram(block: Block): string {
  const agent = agentOf(block);
  const body = block.text.replace(/^( *)(.*)# raises (\w+)$/gm, "$1with TestCase().assertRaises(fleet_py.$3): $2");
  return [
    PYTHON_GIVEN,
    body.includes("import ") ? "" : "fleet = fleet_py.open_fleet()",
    agent ? `with fleet.agent("${agent}").run() as me:\n${body.replace(/^/gm, "    ")}` : body,
  ].join("\n");
}

/** Each of these runs the files that it is given in turn, and prints a form feed after each. */
export const RUNNERS = {
  ts: `for (const file of process.argv.slice(1)) { await import(file); console.log("\\f"); }`,
  python: `
import ast, asyncio, sys
for file in sys.argv[1:]:
    code = compile(open(file, encoding="utf8").read(), file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if waiting := eval(code, {}):
        asyncio.run(waiting)
    print("\\f")
`,
};
