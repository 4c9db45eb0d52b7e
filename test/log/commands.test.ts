import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, fleetstate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { event, lines } from "./reading.js";

const a = lines(event(0, "a", "started"));
const b = lines(event(1, "bob", "failed", { error: "red \u001b[31m" }));
const c = lines(event(2, "c", "completed"));

function start(cwd: string, args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd });
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (data) => (output.stdout += data));
  child.stderr.on("data", (data) => (output.stderr += data));
  return { child, output };
}

test("events prints a table with control characters spelled out, and unreadable text in its place", () => {
  expect(fleetstate(workspace({ "events.jsonl": `${a}{"cut\n${b}` }), ["events"]).stdout.split("\n")).toEqual([
    "2026-03-01T03:00:00.000Z  a    r1  started",
    'events.jsonl:2: unreadable: {"cut',
    "2026-03-01T03:00:01.000Z  bob  r1  failed   ! red \\u001b[31m",
    "",
  ]);
});

test("--json and --count give events alone, and say what they left out", () => {
  const folder = workspace({
    "log.jsonl": `{"n": 1.0}\r\n{"cut\n{\n  "n": 9007199254740993\n}\n2026-03-01T03:00:00Z {"n":3}`,
  });
  const { stdout, stderr } = fleetstate(folder, ["events", "log.jsonl", "--json"]);
  expect(stdout).toBe('{"n": 1.0}\n{"n":9007199254740993}\n{"n":3}\n');
  expect(stderr).toContain("1 unreadable stretch of text, at log.jsonl:2");
  const count = (query: string) => fleetstate(folder, ["events", "log.jsonl", "--count", "--query", query]).stdout;
  expect([count("-is:failure"), count("is:unreadable")]).toEqual(["3\n", "1\n"]);
});

test("a folder's logs are merged by time, and its other JSON Lines are left alone", () => {
  const folder = workspace({ ".runs/1/events.jsonl": a + c, ".runs/2/events.jsonl": b, "reviews.jsonl": "{}\n" });
  expect(fleetstate(folder, ["events", ".", "--json"]).stdout).toBe(a + b + c);
});

test("the spec names the log and its fields, and --map and --run go further", () => {
  const folder = workspace({
    "state-spec.json": {
      specVersion: 1,
      name: "x",
      root: "state",
      events: { file: "trail.jsonl", map: { agent: "crew" } },
    },
    "state/trail.jsonl": lines({ crew: "a", shift: "s1" }, { crew: "b", shift: "s2" }),
  });
  const agents = (...args: string[]) => JSON.parse(fleetstate(folder, ["stats", "--json", ...args]).stdout).agents;
  expect(agents()).toEqual(["a", "b"]);
  expect(agents("state/trail.jsonl", "--map", "run=shift", "--run", "s2")).toEqual(["b"]);
});

test("a wrong query is wrong usage, and a missing log is a refusal", () => {
  const folder = workspace({ "events.jsonl": a });
  expect(fleetstate(folder, ["events", "--query", "x after:soon"])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("  x after:soon\n          ^^^^\n"),
  });
  expect(fleetstate(folder, ["stats", "no.jsonl"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no.jsonl does not exist"),
  });
});

test("a date that can be read two ways is named, not guessed", () => {
  const { stdout, stderr } = fleetstate(workspace({ "events.jsonl": lines({ ts: "01/03/2026 03:00" }) }), [
    "stats",
    "--json",
  ]);
  expect(JSON.parse(stdout).first).toBeNull();
  expect(stderr).toContain("in 01/03/2026 03:00 the day or the month may come first");
});

test("--follow goes on through a half-written line, a truncation and a new log", async () => {
  const folder = workspace({ "1/events.jsonl": a + b + c.slice(0, 20) });
  const { output } = start(folder, ["events", ".", "--follow", "--json", "--query", "-agent:bob"]);
  await expect.poll(() => output.stdout).toBe(a);
  appendFileSync(join(folder, "1/events.jsonl"), c.slice(20) + b);
  await expect.poll(() => output.stdout).toBe(a + c);
  writeFileSync(join(folder, "1/events.jsonl"), a);
  await expect.poll(() => output).toEqual({ stdout: a + c + a, stderr: expect.stringContaining("was truncated") });
  writeFiles(folder, { "2/events.jsonl": c });
  await expect.poll(() => output.stdout).toBe(a + c + a + c);
});

test("events is quiet when its pipe closes", async () => {
  const { child, output } = start(workspace({ "events.jsonl": a.repeat(8000) }), ["events", "--follow", "--json"]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await once(child, "close")).toEqual([0, null]);
  expect(output.stderr).toBe("");
});
