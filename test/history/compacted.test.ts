import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { allEvents, retainedFleet } from "../compact/aged-fleet.js";
import { fleetstate } from "../support/cli.js";

test("after a compaction, history is whole from its snapshot on, and says that the rest is unknown", async () => {
  const { root, runOf, cli, path } = retainedFleet();
  for (const days of [30, 20, 1]) await runOf(days);
  const repeats = allEvents(root).filter(
    ({ payload }) => payload.file === "state.json" && [7, 8].includes(payload.rev),
  );
  cli("compact");
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

  expect(cli("replay", "--verify")).toMatchObject({ ok: true, findings: [] });
  expect(["plan", "count", "lines"].map((piece) => cli("state", piece, "--at", daysAgo(3)))).toEqual([
    { day: 20 },
    6,
    [30, 20],
  ]);
  expect(cli("blame", "plan", "--at", daysAgo(3)).fields).toMatchObject([
    { path: "", agent: "a", run: "day-20" },
    { path: "/day", agent: null, unknown: expect.stringContaining("has expired") },
  ]);
  expect(cli("blame", "result", "--run", "day-30").fields).toMatchObject([{ agent: "a", run: "day-30" }]);
  for (const piece of ["count", "lines"]) {
    expect(fleetstate(root, ["state", piece, "--at", daysAgo(25)])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/unknown.* expired/),
    });
  }
  expect(fleetstate(root, ["state", "count", "--at", "2"]).stderr).toContain("begins at revision 5");

  // A writer that was paused may log expired events again.
  appendFileSync(path("events.jsonl"), repeats.map((event) => `${JSON.stringify(event)}\n`).join(""));
  expect(cli("replay", "--verify").findings).toEqual([]);
  cli("rollback", "--before", "a", "--yes");
  expect(["count", "draft", "verdict"].map((piece) => cli("state", piece))).toEqual([6, "draft 20", "none"]);
});
