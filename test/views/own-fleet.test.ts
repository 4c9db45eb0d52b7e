import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { settleConflict } from "../../src/fleet/coordination/knowledge.js";
import { subjectOfFleet } from "../../src/fleet/diagnosis/subject.js";
import { fleetOfSpec } from "../../src/fleet/fleet.js";
import { withPast } from "../../src/fleet/past/open-past.js";
import { pastRowsUnder } from "../../src/fleet/past/past-rows.js";
import { snapshotAt } from "../../src/fleet/past/past-snapshot.js";
import { stopAt } from "../../src/fleet/past/stop.js";
import { pageOf } from "../../src/fleet/views/board/board-pages.js";
import { OwnBoard } from "../../src/fleet/views/board/own-board.js";
import { LiveKnowledge } from "../../src/fleet/views/knowledge/live-knowledge.js";
import { entryMatcher } from "../../src/log/query/match-entry.js";
import { parseQuery } from "../../src/log/query/parse-query.js";
import { type LogEvent, readTail } from "../../src/log/read-events.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { indented, liveTree } from "../fleet/live-tree.js";
import { createFolder, removeFolder, workspace } from "../support/workspace.js";
import { boardText } from "./board-text.js";
import { RESEARCH_SPEC, researchUnderWay } from "./research-fleet.js";

const root = createFolder({ "state-spec.json": RESEARCH_SPEC });
let research: Awaited<ReturnType<typeof researchUnderWay>>;

beforeAll(async () => {
  vi.stubEnv("FLEETSTATE_CACHE_DIR", join(root, ".cache"));
  research = await researchUnderWay(root);
  await research.fleet.agent("scout").run((me: any) => me.tasks.claim("interviews"));
});
afterAll(async () => {
  await research.analyst.complete();
  removeFolder(root);
});

function boardOf(run?: string) {
  const source = new OwnBoard(research.outline, research.manifest, run, () => {});
  onTestFinished(() => source.dispose());
  return source;
}

test("the board shows the current run, with what blocks a task and what came back", () => {
  const board = boardOf().board();
  expect(boardText(board)).toBe(
    "pending: interviews report | in_progress: prices | in_review: | completed: sources | failed: filings",
  );
  expect([board.run, board.runs]).toEqual(["tuesday", ["tuesday", "monday"]]);
  const found = (search: string) => pageOf(board, { search, spans: [] }).columns.flatMap(({ cards }) => cards.items);
  expect(found("is:blocked")).toMatchObject([{ id: "report", blockedBy: ["prices", "filings"] }]);
  expect(found("is:returned")).toMatchObject([{ id: "interviews", returned: { from: "scout", died: false } }]);
  expect(found("agent:ANALYST")).toMatchObject([{ id: "prices", progress: 0.4, priority: 5, attempts: 1 }]);
  expect(found('"rate limited"')).toMatchObject([{ id: "filings" }]);
  expect(found("the -write -agent:scout")).toMatchObject([{ id: "prices" }]);
  expect(boardText(boardOf("monday").board())).toMatch(/^pending: warm-up \|/);
});

test("a task's details have its bodies, links and actions, and its history has the log's lines", async () => {
  const source = boardOf();
  expect(source.detail("sources")).toMatchObject({
    bodies: [
      ["Result", '{\n  "found": 12\n}'],
      ["Input", '{\n  "company": "Acme"\n}'],
    ],
    neededBy: { items: [{ id: "report", status: "pending" }] },
    actions: [],
  });
  expect(["prices", "filings"].map((id) => source.detail(id)?.actions)).toEqual([["release"], ["retry"]]);
  expect((await source.history("prices")).moves).toMatchObject([
    { text: "added", agent: "lead", line: expect.any(Number) },
    { text: "claimed: pending → in_progress", agent: "analyst" },
    { text: "progress: 40%", note: "two of five rivals" },
  ]);
});

test("the tree sums the sections up, and lists none of their files", async () => {
  const tree = await liveTree(root);
  expect(tree.expanded().split("\nevents.jsonl")[0]).toBe(indented`
    Phase  executing · lead
      planning → executing  lead · five tasks planned
    Tasks  1 of 5 done · 1 failed · 1 returned · 1 in_progress
    Knowledge  1 conflict · 5 facts · 1 gap  (warning)
      Acme · founded  1999 ≠ 2001  (warning)
    Handoffs  1 waiting
      lead → scout  waiting · Find out who runs Acme
    Memory: lessons  nothing yet
    results  not written yet  (absent)
      report.md  not written yet  (absent)
  `);
  expect(tree.summary()).toMatchObject({ phase: { name: "executing" }, conflicts: 1 });
});

test("in the past the phase is that of then, and the other rows say that they are not", async () => {
  const subject = subjectOfFleet(fleetOfSpec(loadSpec(join(root, "state-spec.json"))));
  const rowsAt = (time: number) =>
    withPast(subject, (past) => {
      const { moment } = stopAt(past, { kind: "time", time });
      const view = { ...snapshotAt(past, moment, time), outline: past.outline, now: time, markMs: 0, when: "then" };
      return pastRowsUnder(view, { kind: "fleet" }).map(({ label, facts }) => `${label}: ${facts[0]}`);
    });
  expect((await rowsAt(Date.now())).slice(0, -1)).toEqual([
    "Phase: executing",
    "Tasks: opens as it is now",
    "Knowledge: opens as it is now",
    "Handoffs: not shown for the past",
    "Memory: lessons: opens as it is now",
    "results: no value then",
  ]);
  const moved = (await readTail(research.outline.logFile)).find(({ text }) => text.includes("phase_changed"));
  expect((await rowsAt((moved as LogEvent).time! - 1))[0]).toBe("Phase: planning");
});

test("a spec with an error in a section says so, in place of an empty board", async () => {
  const tree = await liveTree(workspace({ "state-spec.json": { ...RESEARCH_SPEC, tasks: { initial: "nowhere" } } }));
  expect(tree.row("Tasks")).toMatchObject({ facts: ["not read"], details: [expect.stringContaining("errors")] });
});

test("knowledge is followed: a conflict has its sides, and closes when it is settled", async () => {
  const live = new LiveKnowledge(research.manifest, root, () => {});
  onTestFinished(() => live.dispose());
  const slot = { subject: "Acme", predicate: "founded" };
  const { conflict } = live.detail(slot);
  expect(conflict?.sides.items).toMatchObject([
    { json: "1999", facts: { items: [{ agent: "scout", source: "about.html", confidence: 0.9 }] } },
    { json: "2001", facts: { items: [{ agent: "analyst", source: "registry.pdf" }] } },
  ]);
  await settleConflict(research.manifest, root, conflict!.id, 1999, "checked");
  await expect.poll(() => live.detail(slot).conflict).toBeNull();

  const { items } = live.detail(slot).trail;
  expect(items.at(-1)).toMatchObject({ op: "settle", agent: "(operator)", reason: "checked" });
  const events = await readTail(research.outline.logFile);
  const eventsOf = (query: string) => events.filter(entryMatcher(parseQuery(query).terms)).length;
  expect(items.map(({ query }) => eventsOf(query))).toEqual([1, 1, 1]);

  appendFileSync(join(root, "coordination", "knowledge.jsonl"), '{"op": "shout"}\n');
  await expect
    .poll(
      () => live.known.table({ tab: "facts", search: "", showsInactive: false, span: { from: 0, count: 9 } }).notices,
    )
    .toHaveLength(1);
});

test("a board that follows the fleet moves on to its next run", async () => {
  const source = boardOf();
  await research.fleet.startRun({ id: "wednesday" });
  await research.fleet.agent("lead").run((me: any) => me.tasks.add({ id: "next", description: "" }));
  await expect.poll(() => boardText(source.board())).toMatch(/^pending: next \|/);
});
