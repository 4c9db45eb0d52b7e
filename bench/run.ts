// Runs every `bench/*.bench.ts`, or those whose name holds an argument, each in a process of its own.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";

const words = process.argv.slice(2).filter((argument) => !argument.startsWith("-"));
const flags = process.argv.slice(2).filter((argument) => argument.startsWith("-"));
const all = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".bench.ts"));
const chosen = all.filter((file) => words.length === 0 || words.some((word) => file.includes(word)));
if (chosen.length === 0) throw new Error(`No benchmark matches. There are: ${all.join(", ")}`);

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform}, Node ${process.version}`);
for (const file of chosen) {
  console.log(`\n# ${file}\n`);
  const script = join(import.meta.dirname, file);
  const { status } = spawnSync(process.execPath, [...process.execArgv, script, ...flags], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
