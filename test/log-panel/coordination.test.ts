import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readAttachment } from "../../src/extension/log-panel/attachment.js";
import { handoffsInSight } from "../../src/webview/log/timeline/handoff-arrows.js";
import { bandsOf } from "../../src/webview/log/timeline/phase-bands.js";
import { layOut } from "../../src/webview/log/timeline/shapes.js";
import { openReader } from "../log/reading.js";
import { fleetWith } from "../runtime/open-fleet.js";
import { line, START } from "./sample-log.js";

const timelineIn = async (...lines: string[]) =>
  (await openReader({ "events.jsonl": lines.join("") })).reader.timeline("r");
const ends = (id: string, more = {}) => ({ id, from: "a", to: "b", ...more });

test("what the accessors log is drawn, and told in a line", async () => {
  const knowledge = { predicates: { founded: { values: "one" } } };
  const { root, open, start } = fleetWith(
    {},
    {},
    { tasks: {}, phases: {}, handoffs: {}, knowledge, memory: { tips: { writers: ["a"] } } },
  );
  const a = await start();
  await a.tasks.add({ id: "dig", description: "Dig in", priority: 2 });
  await a.tasks.add({ id: "sum", description: "Sum up", dependsOn: ["dig"] });
  await a.phase.to("executing", { note: "planned" });
  await a.tasks.claim();
  await a.tasks.progress("dig", { progress: 0.4, note: "two of five" });
  await a.tasks.fail("dig", "rate\nlimited", { retry: true });
  await a.tasks.claim();
  await a.tasks.complete("dig");
  await a.handoff({ to: "b", directive: "Go", task: "dig" });
  const fails = async (me) => (await me.receiveHandoff(), Promise.reject(new Error("crash")));
  await expect(open().agent("b").run(fails)).rejects.toThrow("crash");
  const { delivery, ...given } = await open()
    .agent("b")
    .run((me) => me.receiveHandoff());
  await a.handoff({ to: "b", directive: "Again" });
  await a.knowledge.assert({ subject: "Acme", predicate: "founded", object: 1949 });
  await a.knowledge.retract((await a.knowledge.assert({ subject: "Acme", predicate: "founded", object: "1950" })).id);
  await a.memory.tips.remember("Ask twice.", { supersedes: await a.memory.tips.remember("Ask.") });

  const { reader } = await openReader({ "events.jsonl": readFileSync(join(root, "events.jsonl")) });
  const told = (await reader.page(0, 1000)).rows
    .filter(({ type }) => /^(task|phase|handoff|fact|memory)/.test(type!))
    .map(
      ({ type, summary }) => `${type} ${summary.replace(/\b[0-9a-f]{8}\b/g, "ID").replace(/\d+ tokens/, "N tokens")}`,
    );
  expect(told).toEqual([
    "task_added dig: Dig in · priority 2",
    "task_added sum: Sum up · after dig",
    "phase_changed planning → executing · planned",
    "task_moved dig: pending → in_progress · claimed",
    "task_progressed dig: 40% · two of five",
    expect.stringMatching(/^task_moved dig: in_progress → pending · failed · rate.+limited$/),
    "task_moved dig: pending → in_progress · claimed · attempt 2",
    "task_moved dig: in_progress → completed · attempt 2",
    "handoff a → b · dig · N tokens · ID",
    "handoff_received a → b · dig · ID",
    "handoff_released a → b · dig · ID",
    "handoff_received a → b · dig · delivery 2 · ID",
    "handoff_completed a → b · dig · delivery 2 · ID",
    "handoff a → b · N tokens · ID",
    "fact_asserted Acme · founded = 1949",
    'fact_asserted Acme · founded = "1950" · disputed',
    "fact_retracted Acme · founded",
    "memory_remembered tips · ID",
    "memory_remembered tips · ID · replaces ID",
  ]);

  const { phases, handoffs, start: from, end } = await reader.timeline("default");
  expect(phases).toMatchObject([
    { name: "planning", start: from, end: phases[1].start },
    { name: "executing", end, agent: "a", note: "planned" },
  ]);
  expect(handoffs).toMatchObject([
    { delivery: 1, outcome: "released", send: { lane: 0 }, receipt: { lane: 1 } },
    { delivery, outcome: "completed", send: { lane: 0 }, receipt: { lane: 1 } },
    { delivery: 0, outcome: "waiting", receipt: null },
  ]);
  expect(JSON.parse((await readAttachment(root, handoffs[1].packet!, "packet")).content.toString())).toEqual(given);
});

test("events that come out of order, twice, or without their other end", async () => {
  const late = line(1, "a", "r", "phase_changed", { from: "one", to: "two" });
  const { phases, handoffs } = await timelineIn(
    line(0, "a", "r", "started"),
    line(2, "b", "r", "phase_changed", { from: "two", to: "three" }),
    late,
    late,
    line(4, "b", "r", "handoff_received", ends("quick", { delivery: 1 })),
    line(3, "a", "r", "handoff", ends("quick")),
    line(5, "b", "r", "handoff_received", ends("of an earlier run", { delivery: 3 })),
    line(6, "b", "r", "handoff_abandoned", ends("of an earlier run", { delivery: 3 })),
    line(7, "a", "r", "handoff", { to: "b" }),
    line(8, "a", "r", "phase_changed", { to: 5 }),
  );
  expect(phases.map(({ name, start, end }) => [name, start - START, end - START])).toEqual([
    ["one", 0, 1000],
    ["two", 1000, 2000],
    ["three", 2000, 8000],
  ]);
  expect(handoffs).toMatchObject([
    { id: "quick", outcome: "taken", send: { time: START + 3000 }, receipt: { time: START + 4000 }, packet: null },
    { id: "of an earlier run", outcome: "abandoned", send: null },
  ]);
});

test("thousands of moves and handoffs draw no more than the pixels hold, and the odd ones stay", async () => {
  const rounds = Array.from({ length: 5000 }, (_, n) => [
    line(n, "a", "r", "phase_changed", { from: `p${n}`, to: `p${n + 1}` }),
    line(n + 0.1, `a${n % 7}`, "r", "handoff", ends(`h${n}`)),
    n === 10 ? "" : line(n + 0.2, "b", "r", "handoff_received", ends(`h${n}`, { delivery: 1 })),
  ]);
  const timeline = await timelineIn(...rounds.flat());
  expect([timeline.phases.length, timeline.handoffs.length, timeline.truncated]).toEqual([5001, 5000, false]);

  const width = 900;
  const xOf = (time: number) => ((time - timeline.start) / (timeline.end - timeline.start)) * width;
  const place = ({ time, lane }) => ({ x: xOf(time), y: lane });
  const view = { layout: layOut(timeline, []), span: timeline, width, xOf, place };
  const bands = bandsOf({ ...view, activeId: "phase-7" }).map(({ name }) => name);
  expect(bands.length).toBeLessThanOrEqual(width / 3 + 2);
  expect(bands).toEqual(expect.arrayContaining(["p7", "p5000"]));
  const arrows = handoffsInSight({ ...view, activeId: "handoff-20" }).map(({ handoff }) => handoff!.id);
  expect(arrows).toHaveLength(400);
  expect(arrows).toEqual(expect.arrayContaining(["h10", "h20"]));
});
