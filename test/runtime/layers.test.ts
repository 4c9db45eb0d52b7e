import { expect, test } from "vitest";
import { OpenedFleet } from "../../src/runtime/typescript/opened-fleet.js";
import { applyRollback } from "../../src/runtime/typescript/rollback-before.js";
import { planRollback } from "../../src/runtime/typescript/rollback-plan.js";
import { failure, fleetWith, owned } from "./open-fleet.js";

const ALL_ON = { tasks: {}, knowledge: {}, phases: {}, handoffs: {}, memory: { lessons: { writers: ["a"] } } };

/** An agent whose layer has two hooks, which each log an event. The one that runs first can be made to throw. */
function hooked({ throws = false, signal = undefined as AbortSignal | undefined } = {}) {
  const { manifest, root, events } = fleetWith({}, {}, { tasks: {} });
  const members = ({ invocation, beforeEnd }) => {
    beforeEnd(async (ending) => invocation.log(`second ${ending}`, {}));
    beforeEnd(async (ending) => {
      invocation.requireOpen();
      invocation.log(`first ${ending}`, {});
      if (throws) throw new Error("hook");
    });
    return {};
  };
  const fleet = new OpenedFleet(manifest, [{ name: "tasks", open: () => ({ members }) }], { root });
  const logged = () => events().map(({ event_type, payload }) => [event_type, payload.error].join(" ").trim());
  return { agent: fleet.agent("a", { signal }), logged: () => logged().slice(1) };
}

test("hooks run before the end is logged, the last added first, and once", async () => {
  const { agent, logged } = hooked();
  const me = await agent.start();
  await me.complete();
  await me.fail("late");
  expect(logged()).toEqual(["first completed", "second completed", "completed"]);
});

test("a hook that throws fails the invocation, but never hides the agent's own error", async () => {
  const [calm, failing] = [hooked({ throws: true }), hooked({ throws: true })];
  await expect(calm.agent.run(() => 1)).rejects.toThrow("hook");
  expect(calm.logged()).toEqual(["first completed", "second failed", "failed hook"]);
  await expect(failing.agent.run(() => Promise.reject(new Error("own")))).rejects.toThrow("own");
  expect(failing.logged()).toEqual(["first failed", "second failed", "failed own"]);
});

test("a cancelled invocation runs no hook", async () => {
  const cancelling = new AbortController();
  const { agent, logged } = hooked({ signal: cancelling.signal });
  await expect(agent.run(() => cancelling.abort(new Error("stop")))).rejects.toThrow("stop");
  expect(logged()).toEqual(["failed stop"]);
});

test("sections add members, and keep their pieces and events to themselves", async () => {
  const { open, start } = fleetWith({ tasks: owned("tasks.json") }, {}, ALL_ON);
  const me = await start();
  expect(Object.keys(me.state)).toEqual(["tasks"]);
  await expect(me.events.emit("task_moved")).rejects.toMatchObject(failure("UsageError", "log task_moved themselves"));

  await open()
    .operator()
    .run((person) => person.tasks.add({ id: "one", description: "By a person" }));
  const { pieces, sections, text } = await open().summary();
  expect(pieces.map(({ piece }) => piece)).toEqual(["tasks"]);
  expect(text).toContain(sections.tasks.text);
  expect(await fleetWith({}).start()).not.toHaveProperty("tasks");
});

test("a rollback is refused whole if one of its pieces moves after it was planned", async () => {
  const { manifest, root, text } = fleetWith({ first: owned("1.json"), second: owned("2.json") }, {}, { tasks: {} });
  // A layer is given the view and the invocation that `rollbackBefore` works with.
  const layer = { name: "tasks" as const, open: () => ({ members: (context) => ({ context }) }) };
  await new OpenedFleet(manifest, [layer], { root }).agent("a").run(async ({ state, context }: any) => {
    await state.first.write(1);
    await state.second.write(1);
    const plan = await planRollback(context.view, { agent: "a" }, "a");
    await state.second.write(2);
    await expect(applyRollback(context.view, context.invocation, plan)).rejects.toMatchObject(
      failure("VersionConflictError", "second"),
    );
  });
  expect(text("1.json")).toBe("1\n");
});
