import { expect, test } from "vitest";
import { fleetWith, owned } from "../runtime/open-fleet.js";
import { json } from "./aged-fleet.js";

test("a rollback by an agent with mayRollback is no finding", async () => {
  const agents = { a: {}, boss: { mayRollback: true } };
  const { open, root } = fleetWith({ draft: owned("draft.json") }, {}, { agents });
  await open()
    .agent("a")
    .run((me) => me.state.draft.write(1));
  const { restored } = await open()
    .agent("boss")
    .run((me) => me.rollbackBefore({ agent: "a" }));
  expect(restored).toHaveLength(1);
  expect(json(root, "check").findings).toEqual([]);
});
