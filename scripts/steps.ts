import { spawn } from "node:child_process";
import { once } from "node:events";
import { packagePath } from "../src/base/package-path.js";
import { formatDuration } from "../src/base/quantities.js";

/** Runs a shell line in the project's root, and tells whether it succeeded. */
export type Shell = (line: string) => Promise<boolean>;
export type Step = [name: string, work: string | ((shell: Shell) => Promise<boolean>)];

/**
 * Runs the lanes side by side, each one's steps in order. After a failure no further step starts.
 * The first lane's output is shown as it comes. The others' is held until the step ends, so that lines do not mix.
 */
export async function runLanes(...lanes: Step[][]): Promise<boolean> {
  let passed = true;
  await Promise.all(
    lanes.map(async (steps, lane) => {
      for (const step of steps) if (passed && !(await runStep(step, lane > 0))) passed = false;
    }),
  );
  return passed;
}

async function runStep([name, work]: Step, holdsOutput: boolean): Promise<boolean> {
  const held: Buffer[] = [];
  const shell: Shell = async (line) => {
    const output = holdsOutput ? "pipe" : "inherit";
    const child = spawn(line, { shell: true, cwd: packagePath(), stdio: ["ignore", output, output] });
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk: Buffer) => held.push(chunk));
    const [status] = (await once(child, "close")) as [number | null];
    return status === 0;
  };
  const start = performance.now();
  const passed = await (typeof work === "string" ? shell(work) : work(shell));
  process.stdout.write(Buffer.concat(held));
  console.log(`== ${name} ${passed ? "passed" : "FAILED"} in ${formatDuration(performance.now() - start)}`);
  return passed;
}
