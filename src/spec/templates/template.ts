export interface Template {
  /** What `--template` takes. */
  name: string;
  title: string;
  description: string;
  /** The spec's text. Its `name` is replaced by the fleet's. */
  spec: string;
  /** The sources in `agents/`, by file name. `run.ts` starts a run. */
  agents: Record<string, string>;
}

/** The source of one agent: a stateless process whose whole work is `body`. */
export function agentSource(name: string, body: string): string {
  return `import { openFleet } from "../generated/fleet/index.js";

void openFleet()
  .agent("${name}")
  .run(async (me) => {${body}  });
`;
}

/** The source of `run.ts`, which starts a run and then does `steps`. */
export function runSource(steps: string): string {
  return `import { fork } from "node:child_process";
import { dirname, extname, join } from "node:path";
import { openFleet } from "../generated/fleet/index.js";

const fleet = openFleet();

/** Runs one agent as a process of its own, in this run. */
function launch(agent: string, ...args: string[]): Promise<void> {
  const self = process.argv[1]!;
  const script = join(dirname(self), agent + extname(self));
  const child = fork(script, args, { env: { ...process.env, ...fleet.env } });
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("exit", (code) => (code === 0 ? resolve() : reject(new Error(\`\${agent} failed\`))));
  });
}

async function main(): Promise<void> {
  console.log(\`Run \${await fleet.startRun()}\`);${steps}}

void main();
`;
}
