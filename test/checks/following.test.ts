import { appendFileSync, mkdirSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { Diagnosis } from "../../src/fleet/diagnosis/diagnosis.js";
import { FleetDiagnosis } from "../../src/fleet/diagnosis/fleet-logs.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfFolder } from "../../src/fleet/fleet.js";
import { Ledger } from "../../src/history/checks/ledger/ledger.js";
import { workspace } from "../support/workspace.js";
import { findingsIn, folderWith, handWritten, jsonLines, type Line, rulesIn } from "./logs.js";

const WRITE: Line = ["a writes", { file: "f.json", status: "partial" }];
const READ: Line = ["b reads", "f.json"];
const follow = (root: string, signal?: AbortSignal) => new Diagnosis(subjectOfFleet(fleetOfFolder(root)), { signal });

test("a growing log is read once, also when a line comes in two parts", async () => {
  const taken = vi.spyOn(Ledger.prototype, "take");
  const root = folderWith([WRITE]);
  const diagnosis = follow(root);
  const line = handWritten([READ]);
  expect((await diagnosis.report()).findings).toEqual([]);
  appendFileSync(join(root, "events.jsonl"), line.slice(0, 30));
  await diagnosis.report();
  appendFileSync(join(root, "events.jsonl"), line.slice(30) + line);
  expect((await diagnosis.report()).findings).toMatchObject([{ rule: "partial-read", line: 2, count: 2 }]);
  await diagnosis.report();
  expect(taken).toHaveBeenCalledTimes(3);
  taken.mockRestore();
});

test("a rotation keeps the findings, and a rewritten log loses them", async () => {
  const root = folderWith([WRITE]);
  const [log, segment] = [join(root, "events.jsonl"), join(root, ".fleet/archive/events-1.jsonl")];
  const diagnosis = follow(root);
  await diagnosis.report();
  mkdirSync(join(root, ".fleet/archive"), { recursive: true });
  renameSync(log, segment);
  writeFileSync(log, handWritten([READ]));
  const [finding] = (await diagnosis.report()).findings;
  expect(finding.evidence).toMatchObject([
    { file: segment, line: 1 },
    { file: log, line: 1 },
  ]);
  writeFileSync(log, handWritten(["b noted"]));
  expect((await diagnosis.report()).findings).toEqual([]);
});

test("an invocation may start in a compressed segment and end in the log", async () => {
  vi.stubEnv("FLEETSTATE_CACHE_DIR", workspace());
  const root = folderWith([READ, "b completed"], {
    ".fleet/archive/events-2.jsonl.gz": gzipSync(handWritten(["b started"])),
    ".fleet/archive/events-10.jsonl": handWritten([WRITE]),
  });
  expect(await rulesIn(root)).toEqual(["partial-read"]);
  vi.unstubAllEnvs();
});

test("a log for each agent tells one story, and a log for each run several", async () => {
  const at = (ts: number, agent: string, op: string, more = {}) =>
    jsonLines([{ ts: 1583031600 + ts, agent, op, path: "f.json", ...more }]);
  const [write, read] = [at(1, "z", "write", { status: "partial" }), at(2, "b", "read")];
  expect(await rulesIn(workspace({ "logs/z.jsonl": write, "logs/b.jsonl": read }))).toEqual(["partial-read"]);
  expect(await rulesIn(workspace({ "runs/1/events.jsonl": write, "runs/2/events.jsonl": read }))).toEqual([]);
});

test("the heartbeat tells running from dead, whatever the pid", async () => {
  const started = { timestamp: "2020-03-01T03:00:00.000Z", agent_id: "a", run_id: "r", event_type: "started" };
  const record = {
    format: 1,
    agent: "a",
    run: "r",
    pid: 4194000,
    host: `not-${hostname()}`,
    started: "",
    leaseMs: 100_000,
  };
  const root = folderWith([{ ...started, payload: {}, event_id: "e", invocation_id: "i" }], {
    ".fleet/live/i": record,
  });
  expect(await rulesIn(root)).toEqual([]);
  utimesSync(join(root, ".fleet/live/i"), 1, 1);
  expect(await findingsIn(root)).toMatchObject([{ rule: "unfinished-agent", inferred: false }]);
});

test("repeats in many runs make one finding, however many invocations come between", async () => {
  const lines = Array.from({ length: 25_000 }, (_, run): Line[] => [
    [`a@${run} writes`, { file: `results/${run}/f.json`, status: "partial" }],
    [`b@${run} reads`, `results/${run}/f.json`],
  ]);
  const findings = await findingsIn(folderWith(lines.flat()));
  expect(findings).toMatchObject([{ count: 25_000, line: 2, message: expect.stringContaining("25,000 times in all") }]);
  expect(findings[0].repeats.at(-1)).toMatchObject({ line: 50_000, stateFile: "results/24999/f.json" });
}, 60_000);

test("a scan can be cancelled", async () => {
  const stop = new AbortController();
  const report = follow(folderWith(Array(10_000).fill(READ)), stop.signal).report();
  stop.abort();
  await expect(report).rejects.toThrow(/abort/i);
});

test("a fleet with no spec is checked in the logs of all its agents and runs", async () => {
  const [written, read] = handWritten([
    ["a writes", { file: "f", status: "partial" }],
    ["b reads", "f"],
  ]).split(/(?<=\n)/);
  const root = workspace(
    Object.fromEntries(
      [1, 2].flatMap((run) => [
        [`runs/${run}/a.jsonl`, written],
        [`runs/${run}/b.jsonl`, read],
      ]),
    ),
  );
  const diagnosis = new FleetDiagnosis(subjectOfFleet(fleetOfFolder(root, join(root, "runs/2/b.jsonl"))));
  await diagnosis.catchUp();
  const files = (await diagnosis.report()).findings.map(({ file }) => file);
  expect(files).toEqual([join(root, "runs/2/b.jsonl"), join(root, "runs/1/b.jsonl")]);
});

test("a partial result is remembered while thousands of runs come and go", async () => {
  const run = (id: number, status: string): Line[] => [
    [`a@r${id} writes`, { file: `r${id}/f`, status }],
    `a@r${id} completed`,
  ];
  const later = Array.from({ length: 2500 }, (_, id) => run(id + 1, "complete")).flat();
  const root = folderWith([...run(0, "partial"), ...later, ["b@last reads", "r0/f"], ["b@last reads", "r1/f"]]);
  expect(await findingsIn(root)).toMatchObject([{ rule: "partial-read", count: 1, stateFile: "r0/f" }]);
});
