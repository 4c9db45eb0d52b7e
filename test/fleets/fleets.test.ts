import { expect, test } from "vitest";
import { writeFiles } from "../support/workspace.js";
import { CLEAN_EXIT, exampleFleet } from "./example-fleet.js";

test("a cron pipeline's overlapping runs never mix", async () => {
  const { launch, read, json, events } = await exampleFleet("cron");
  const slow = launch("tick.ts", "01", "1", "2");
  expect(await slow.nextLine()).toBe("extracted");
  const next = launch("tick.ts", "02", "10", "20");
  expect(await next.nextLine()).toBe("extracted");

  for (const run of [slow, next]) run.proceed();
  expect(await next.nextLine()).toBe("reported");
  expect(await slow.nextLine()).toMatch(/^Run 01 cannot use stage .* belongs to run 02.*\{run\}/);
  expect([await slow.ended(), await next.ended()]).toEqual([CLEAN_EXIT, CLEAN_EXIT]);

  expect(read("runs/01/report.md")).toBe("3, against 3 in the first run");
  expect(read("runs/02/report.md")).toBe("30, against 3 in the first run");
  expect(json("state.json")).toEqual({ totals: { "01": 3, "02": 30 }, stage: ["02 extracted", "02 reported"] });
  const inOwnFolders = events("state_written").filter(({ payload }) => payload.file.startsWith("runs/"));
  expect(inOwnFolders.map((event) => `${event.run_id} ${event.payload.file}`).sort()).toEqual([
    "01 runs/01/report.md",
    "01 runs/01/rows.json",
    "02 runs/02/report.md",
    "02 runs/02/rows.json",
  ]);
});

test("twenty instances of one role, in two languages, each keep their own result", { timeout: 300_000 }, async () => {
  const { launch, json, events } = await exampleFleet("workers");
  const numbers = Array.from({ length: 20 }, (_, number) => number);
  const workers = numbers.map((number) => launch(number % 2 ? "worker.py" : "worker.ts", String(number)));
  for (const worker of workers) expect(await worker.nextLine()).toBe("waiting");

  const coordinator = launch("coordinator.py", "20");
  for (const worker of workers) expect(await worker.ended()).toEqual(CLEAN_EXIT);
  expect(await coordinator.nextLine()).toBe("570");
  expect(await coordinator.ended()).toEqual(CLEAN_EXIT);

  const writes = events("state_written");
  const results = numbers.map((number) => json(`results/w${number}.json`));
  const writerOf = (number) => writes.find(({ payload }) => payload.file === `results/w${number}.json`).invocation_id;
  expect(results).toEqual(numbers.map((number) => ({ product: 3 * number, by: writerOf(number) })));
  expect(new Set(results.map((result) => result.by)).size).toBe(20);
  expect(json("done.json").sort((a, b) => a - b)).toEqual(numbers);
  const revisions = writes.filter(({ payload }) => payload.piece === "done").map(({ payload }) => payload.rev - 1);
  expect(revisions.sort((a, b) => a - b)).toEqual(numbers);
  expect(events("completed")).toHaveLength(21);
});

test("a Python fleet with its own state.json and filelock adopts the accessors one agent at a time", async () => {
  const { folder, launch, read, json, events } = await exampleFleet("adoption");
  const [names, steps] = [["planner", "coder", "tester"], 30];
  const progress = '{"steps": 0, "by": {"planner": 0, "coder": 0, "tester": 0}, "undeclared": 2.0}';
  writeFiles(folder, { "state.json": `{"legacy_writes": 0, "rate": 1.0, "progress": ${progress}}` });

  for (const adopted of [0, 1, 2, 3]) {
    const agents = names.map((name, index) =>
      launch(index < adopted ? "adopted.py" : "legacy.py", name, String(steps)),
    );
    for (const agent of agents) expect(await agent.nextLine()).toBe("ready");
    for (const agent of agents) agent.proceed();
    for (const agent of agents) expect(await agent.ended()).toEqual(CLEAN_EXIT);
    const each = steps * (adopted + 1);
    expect(json("state.json").progress).toMatchObject({
      steps: 3 * each,
      by: { planner: each, coder: each, tester: each },
    });
  }
  expect(json("state.json").legacy_writes).toBe(steps * (3 + 2 + 1));
  expect(read("state.json")).toMatch(/"rate": 1\.0,[^]*"undeclared": 2\.0/);

  const writes = events("state_written").map((event) => event.payload);
  expect(writes.filter((write) => write.op === "update")).toHaveLength(steps * (1 + 2 + 3));
  expect(writes.map((write) => write.rev)).toEqual(writes.map((_, index) => index + 1));
  expect(writes.slice(1).map((write) => write.before)).toEqual(writes.slice(0, -1).map((write) => write.after));
  // More outside edits than rounds with a legacy agent show that the two kinds of writer did take turns.
  expect(writes.filter((write) => write.op === "external").length).toBeGreaterThan(3);
  expect(writes.slice(-3 * steps).every((write) => write.op === "update")).toBe(true);

  const observer = launch("observer.ts");
  expect(await observer.nextLine()).toBe(String(12 * steps));
  expect(await observer.nextLine()).toContain("Write it from Python");
  expect(await observer.ended()).toEqual(CLEAN_EXIT);
});
