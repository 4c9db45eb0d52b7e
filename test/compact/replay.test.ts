import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fleetstate } from "../support/cli.js";
import { allEvents, retainedFleet } from "./aged-fleet.js";

test("replay, time travel and blame begin at the snapshot, also when expired events are repeated later", async () => {
  const { root, runOf, cli, path } = retainedFleet();
  for (const days of [30, 20, 1]) await runOf(days);
  const repeats = allEvents(root).filter(
    ({ payload }) => payload.file === "state.json" && [7, 8].includes(payload.rev),
  );
  cli("compact");
  expect(cli("replay", "--verify").findings).toEqual([]);
  expect(cli("state", "count", "--at", "8")).toBe(6);
  expect(fleetstate(root, ["state", "count", "--at", "2"]).stderr).toContain("begins at revision 5");
  expect(fleetstate(root, ["blame", "count"]).stdout).toContain("day-1");

  appendFileSync(path("events.jsonl"), repeats.map((event) => `${JSON.stringify(event)}\n`).join(""));
  expect(cli("replay", "--verify").findings).toEqual([]);
  expect(cli("state", "count", "--at", "10")).toBe(7);
});
