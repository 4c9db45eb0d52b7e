// `npm run record-release -- NAME` completes `fixtures/NAME`, which holds a spec, programs and questions: it adds the
// state that the programs leave, a bundle of one, today's answers to the questions, and today's public surface.
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { fleetstate } from "../support/cli.js";
import { removeFolder, writeFiles } from "../support/workspace.js";
import { answersTo } from "./answers.js";
import { copyProject, outputOf, RELEASES, runProgram } from "./project.js";
import { currentSurface } from "./surface/current.js";

const [release = ""] = process.argv.slice(2);
const fixture = join(RELEASES, release);
if (!existsSync(join(fixture, "state-spec.json")))
  throw new Error(`Name a folder in ${RELEASES}. Start a new one from the last one's spec, programs and questions.`);
if (existsSync(join(fixture, "state")))
  throw new Error(`${release} is recorded already, and users rely on what it holds. Record under a new name.`);

await inCopy(recordState);
await inCopy(async (project) => {
  recordBundle(project);
  writeFileSync(join(fixture, "surface.txt"), (await currentSurface(project)).abridged());
  const questions = JSON.parse(readFileSync(join(fixture, "questions.json"), "utf8"));
  const answers = await answersTo(project, questions);
  writeFileSync(join(fixture, "answers.jsonl"), answers.map((answer) => `${JSON.stringify(answer)}\n`).join(""));
});

/** Three nights, of which the first has expired into a snapshot and the second is compressed. */
async function recordState(project: string): Promise<void> {
  const spec = readFileSync(join(project, "state-spec.json"), "utf8");
  writeFiles(project, { "hasty.json": spec.replace(/"keepDays": \d+/, '"keepDays": 1e-7') });
  await runProgram(project, "night.ts", "night-1");
  outputOf(fleetstate(project, ["compact", "--spec", "hasty.json"]));
  await runProgram(project, "night.ts", "night-2");
  outputOf(fleetstate(project, ["compact"]));
  await runProgram(project, "night.py", "night-3");
  // What a writer leaves that is killed before its commit.
  writeFiles(project, { [`state/state.json.lock/${Date.now() - 60_000}~4121~elsewhere~helper~5f3a/state`]: {} });
  cpSync(join(project, "state"), join(fixture, "state"), { recursive: true });
}

/** Users commit their accessors, so this release's own will run beside later ones and call a later command line. */
function recordBundle(project: string): void {
  const options = { bundle: true, minify: true, platform: "node", format: "esm", packages: "external" } as const;
  const { outputFiles } = buildSync({ ...options, entryPoints: [join(project, "night.ts")], write: false });
  writeFileSync(join(fixture, "night.js.gz"), gzipSync(outputFiles[0].contents));
}

async function inCopy(work: (project: string) => Promise<void>): Promise<void> {
  const project = copyProject(release);
  try {
    await work(project);
  } finally {
    removeFolder(project);
  }
}
