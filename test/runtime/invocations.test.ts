import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseLiveRecord } from "../../src/runtime/typescript/live-record.js";
import { failure, fleetWith, owned, shared } from "./open-fleet.js";

describe("an invocation", () => {
  const events = {
    fields: { model: { type: "string" } },
    types: { tool_called: { version: 2, schema: { required: ["tool"] } } },
  };

  test("logs its start, its events with their fields and attachments, and its end", async () => {
    const fleet = fleetWith({}, {}, { events });
    const agent = fleet.open("r1").agent("a", { fields: { model: "small" } });
    const result = await agent.run(async (me) => {
      await me.events.emit("tool_called", { tool: "search" }, { attach: { prompt: "Find é" } });
      await expect(me.events.emit("tool_called", {})).rejects.toMatchObject(
        failure("StateValidationError", "tool is required"),
      );
      await expect(me.events.emit("toolcalled", {})).rejects.toMatchObject(
        failure("UsageError", "It has: tool_called"),
      );
      await expect(me.events.emit("completed", {})).rejects.toMatchObject(failure("UsageError"));
      await expect(me.events.emit("tool_called", { tool: "é".repeat(600_000) })).rejects.toThrow("1 MiB");
      return me.invocationId;
    });
    const common = { agent_id: "a", run_id: "r1", invocation_id: result, model: "small" };
    expect(fleet.events()).toMatchObject([
      { ...common, event_type: "started" },
      { ...common, event_type: "tool_called", payload: { tool: "search" }, event_version: 2 },
      { ...common, event_type: "completed" },
    ]);
    expect(fleet.text(`.fleet/blobs/${fleet.events()[1].attachments.prompt.blob}`)).toBe("Find é");
    await expect(
      fleet
        .open()
        .agent("a", { fields: { model: 1 } })
        .start(),
    ).rejects.toThrow("model must be a string");
  });

  test.each([
    [new RangeError("too far"), { error: "too far", error_type: "RangeError" }],
    ["plain", { error: "plain" }],
    [Object.create(null), { error: "[object Object]" }],
  ])("that throws logs failed and throws on: case %#", async (thrown, payload) => {
    const { open, events } = fleetWith({});
    await expect(
      open()
        .agent("a")
        .run(() => Promise.reject(thrown)),
    ).rejects.toBe(thrown);
    expect(events()).toMatchObject([{ event_type: "started" }, { event_type: "failed", payload }]);
  });

  test("that is cancelled logs failed at once, and its waiting write never lands", async () => {
    const { open, events, path, writes } = fleetWith({ v: owned("v.json") }, { "v.json.lock": "" });
    const controller = new AbortController();
    let write;
    const running = open()
      .agent("a", { signal: controller.signal })
      .run((me) => (write = me.state.v.write(1)));
    controller.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
    rmSync(path("v.json.lock"));
    await expect(write).rejects.toThrow("enough");
    expect(events("failed")).toMatchObject([{ payload: { error: "enough", cancelled: true } }]);
    expect(writes()).toEqual([]);
  });

  test("keeps a heartbeat while it lives, and leaves nothing behind", async () => {
    const { open, path, text, events } = fleetWith({ v: owned("v.json") }, {}, { locks: { leaseMs: 40 } });
    const listeners = () => ["exit", "SIGTERM", "SIGINT"].map((name) => process.listenerCount(name));
    const before = listeners();
    const me = await open("r").agent("a").start();
    const live = `.fleet/live/${me.invocationId}`;
    expect(parseLiveRecord(text(live))).toMatchObject({ agent: "a", run: "r", pid: process.pid, leaseMs: 40 });
    expect(parseLiveRecord(text(live).replace('"format":1', '"format":2'))).toMatchObject({ format: 2, agent: "a" });
    expect(listeners().slice(1)).toEqual(before.slice(1));
    utimesSync(path(live), 1, 1);
    await expect.poll(() => statSync(path(live)).mtimeMs).toBeGreaterThan(1000);

    await me.complete();
    await me.fail(new Error("late"));
    await expect(me.state.v.write(1)).rejects.toMatchObject(failure("UsageError", "has completed"));
    expect([readdirSync(path(".fleet/live")), listeners(), events().length]).toEqual([[], before, 2]);
  });
});

describe("watching", () => {
  const pieces = {
    v: owned("deep/s.json", { key: "v" }),
    other: owned("deep/s.json", { key: "other" }),
    log: shared("log.jsonl", { concurrency: "append-only" }),
  };

  test("watch gives each change from the call on, outside edits too", async () => {
    const { start, path } = fleetWith(pieces, { "deep/s.json": { v: 0 } });
    const [a, b] = [await start("a"), await start("b")];
    const changes = b.state.v.watch();
    await a.state.v.write(1);
    expect((await changes.next()).value).toBe(1);
    const next = changes.next();
    await a.state.other.write("ignored");
    await a.state.v.write(2, { status: "partial" });
    writeFileSync(path("deep/s.json"), '{"v": 3}');
    expect((await next).value).toBe(3);
    const last = changes.next();
    await changes.return();
    expect(await last).toEqual({ done: true, value: undefined });
  });

  test("a watch ends with its invocation", async () => {
    const me = await fleetWith(pieces).start();
    const changes = me.state.log.watch({ includeCurrent: true });
    expect((await changes.next()).value).toEqual([]);
    await me.state.log.append(1);
    expect((await changes.next()).value).toEqual([1]);
    const next = changes.next();
    await me.complete();
    expect((await next).done).toBe(true);
  });

  test("waitFor waits out a missing folder and a partial value, and logs one read", async () => {
    const { start, events } = fleetWith(pieces);
    const [a, b] = [await start("a"), await start("b")];
    const waiting = b.state.v.waitFor((n) => n > 1);
    await a.state.v.write(1);
    await a.state.v.write(2, { status: "partial" });
    await expect(a.state.v.waitFor(() => true, { timeoutMs: 0 })).rejects.toMatchObject(
      failure("WaitTimeoutError", "partial"),
    );
    await a.state.v.mark("complete");
    expect(await waiting).toBe(2);
    expect(events("state_read")).toMatchObject([{ agent_id: "b", payload: { rev: 3 } }]);
  });
});
