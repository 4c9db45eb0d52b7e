// Programs written against a release keep working, and what was stored with it opens whole.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fleetstate } from "../support/cli.js";
import { TSC } from "../support/tsc.js";
import { removeFolder, writeFiles } from "../support/workspace.js";
import { answersTo, type Question } from "./answers.js";
import { copyProject, outputOf, RELEASES, runProgram } from "./project.js";
import { currentSurface } from "./surface/current.js";
import { Surface } from "./surface/surface.js";

describe.each(readdirSync(RELEASES))("release %s", (release) => {
  const recorded = (file: string) => readFileSync(join(RELEASES, release, file), "utf8");
  let project: string;
  beforeAll(() => void (project = copyProject(release)));
  afterAll(() => removeFolder(project));

  test("no name, field, flag, setting or tool is lost, and nothing more is demanded", async () => {
    const surface = await currentSurface(project);
    expect(surface.breaksFrom(Surface.parse(recorded("surface.txt")))).toEqual([]);
  });

  test("its TypeScript programs compile", () => {
    const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
    const files = ["night.ts", "look.ts"];
    const tsc = spawnSync(process.execPath, [TSC, ...options, ...files], { cwd: project, encoding: "utf8" });
    expect(tsc).toMatchObject({ stdout: "", status: 0 });
  });

  test("its state gives the same answers to accessors, the command line and MCP", async () => {
    const questions: Question[] = JSON.parse(recorded("questions.json"));
    const expected = recorded("answers.jsonl").trim().split("\n");
    const answers = await answersTo(project, questions);
    expect(answers).toHaveLength(expected.length);
    for (const [index, line] of expected.entries())
      expect.soft(answers[index], JSON.stringify(questions[index])).toMatchObject(JSON.parse(line));
  });

  test("its programs go on from its state, generated anew or not, and history still rebuilds every file", async () => {
    const nights = () => JSON.parse(outputOf(fleetstate(project, ["state", "progress", "--json"]))).nights;
    const before = nights();
    writeFiles(project, { "night-as-built.js": gunzipSync(readFileSync(join(RELEASES, release, "night.js.gz"))) });
    await runProgram(project, "night.py", "later-1");
    await runProgram(project, "night.ts", "later-2");
    await runProgram(project, "night-as-built.js", "later-3");
    expect(nights()).toBe(before + 3);
    expect(fleetstate(project, ["replay", "--verify"])).toMatchObject({ status: 0 });
  });
});

test.each([
  ["an added flag", "a: -x -y\n", []],
  ["a new command with its own needs", "a: -x\nb: $1\nb needs: $1\n", []],
  ["a lost flag", "a: -y\n", ["a has lost -x"]],
  ["a lost command", "b: -x\n", ["a has lost -x"]],
  ["a new demand", "a: -x\na needs: -x\n", ["a needs -x now"]],
])("what %s breaks", (_, later, breaks) => {
  expect(Surface.parse(later).breaksFrom(Surface.parse("a: -x\n"))).toEqual(breaks);
});
