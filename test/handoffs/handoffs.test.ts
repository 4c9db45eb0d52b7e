import { readFileSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { HandoffsReader } from "../../src/fleet/coordination/handoffs.js";
import { MemoryUnavailableError } from "../../src/runtime/typescript/errors.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { failure, fleetWith, owned } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";

const INBOX = "coordination/handoffs/default/b.jsonl";
const fleet = (state = {}, rest = {}) => fleetWith(state, {}, { handoffs: {}, ...rest });
const words = (text) => Promise.resolve(text.split(/\s+/).length);

test("every budget is kept, by the caller's counter, and what is missing is listed", async () => {
  const a = await fleet({ plan: owned("plan.json"), done: owned("done.json") }).start();
  await a.state.plan.write("a long plan ".repeat(5));
  await a.state.done.write(1);
  const request = {
    to: "b",
    directive: "Go",
    summary: "so far ".repeat(9),
    blockers: ["one", "two more"],
    paths: ["x"],
    include: ["plan"],
  };
  await expect(a.handoff({ ...request, tokenBudget: 6, countTokens: words })).rejects.toMatchObject({
    reason: "budget",
  });

  let packet;
  for (let tokenBudget = 7; tokenBudget < 70; tokenBudget++) {
    packet = await a.handoff({ ...request, tokenBudget, countTokens: words });
    const missing = (kind) => packet.leftOut.filter((each) => each.kind === kind).length;
    expect(await words(packet.text)).toBe(packet.tokens);
    expect(packet.tokens).toBeLessThanOrEqual(tokenBudget);
    expect([
      packet.blockers.length + missing("blocker"),
      packet.state.length + missing("state"),
      packet.paths.length + missing("path"),
    ]).toEqual([2, 2, 1]);
    expect(missing("value")).toBe(packet.state[0]?.value ? 0 : 1);
    expect(missing("summary")).toBe(packet.summary === request.summary ? 0 : 1);
  }
  expect(packet.leftOut).toEqual([]);
});

test("the summariser is asked only when it must be, and is cut if it overruns", async () => {
  const a = await fleet().start();
  const summarize = vi.fn((_summary, maxTokens) => Promise.resolve(`At most ${maxTokens}`));
  const request = { to: "b", directive: "Go", summary: "word ".repeat(50), countTokens: words, summarize };
  await a.handoff(request);
  expect(summarize).not.toHaveBeenCalled();
  expect(await a.handoff({ ...request, tokenBudget: 25 })).toMatchObject({
    summary: "At most 10",
    leftOut: [{ how: "summarized" }],
  });
  expect(await a.handoff({ ...request, tokenBudget: 25, summarize: (all) => all })).toMatchObject({
    tokens: 25,
    leftOut: [{ how: "cut" }],
  });
  await expect(a.handoff({ ...request, countTokens: () => NaN })).rejects.toMatchObject(
    failure("UsageError", "countTokens"),
  );
  expect(await a.handoffs.list()).toHaveLength(3);
});

test("memories that both ends may read fill the rest, and a failure to recall is a note", async () => {
  const state = { open: owned("open.json"), scratch: owned("scratch.json") };
  const memory = {
    shared: { writers: ["a"], pieces: ["open", "scratch"] },
    own: { writers: ["a"], readers: ["a"], pieces: ["open"] },
  };
  const { root, manifest, start } = fleet(state, { memory, handoffs: { private: ["scratch"] } });
  const results = [
    { id: "1", text: "a secret", score: 3, source: { piece: "scratch" } },
    { id: "2", text: "a lesson", score: 2 },
    { id: "3", text: "long ".repeat(99), score: 1, source: { piece: "open" } },
  ];
  const call = vi.fn().mockResolvedValue({ results, mode: "keywords" });
  const a = await start("a", openManifest(manifest, { root, tools: { of: () => ({ call }) } }));
  const packet = await a.handoff({ to: "b", directive: "Go", tokenBudget: 50 });
  expect(packet.memories).toEqual([{ collection: "shared", id: "2", text: "a lesson" }]);
  expect(call).toHaveBeenCalledOnce();
  expect(JSON.stringify(packet)).not.toMatch(/secret|scratch/);

  call.mockRejectedValue(new MemoryUnavailableError("No command."));
  expect((await a.handoff({ to: "b", directive: "Go" })).notes).toEqual([expect.stringContaining("not at hand")]);
});

test("the log holds none of a packet, and its attachment is what the receiver was given", async () => {
  const { root, manifest, start, text, events } = fleet();
  const [a, b] = [await start("a"), await start("b")];
  const receiving = b.receiveHandoff({ timeoutMs: Infinity });
  const changes = a.handoffs.watch({ status: "taken" });
  const sent = await a.handoff({ to: "b", directive: "Confidential" });
  expect(await receiving).toEqual({ ...sent, delivery: 1 });
  expect((await changes.next()).value).toMatchObject([{ id: sent.id, holder: b.invocationId }]);

  expect(text("events.jsonl")).not.toContain("Confidential");
  for (const { payload, attachments } of [events("handoff")[0], events("handoff_received")[0]]) {
    expect(payload).toMatchObject({ id: sent.id, from: "a", to: "b" });
    expect(JSON.parse(text(`.fleet/blobs/${attachments.packet.blob}`))).toEqual(sent);
  }
  const reader = new HandoffsReader(manifest, root, "default");
  expect([reader.refresh(), reader.refresh(), reader.packet(sent.id)]).toEqual([true, false, sent]);
  expect(fleetstate(root, ["handoffs", sent.id.slice(0, 8)]).stdout).toBe(`${sent.text}\n`);
});

test("a cancelled receiver's handoff shows as expired, and goes to the next", async () => {
  const { root, manifest, open, start } = fleet();
  const stop = new AbortController();
  await (await start("a")).handoff({ to: "b", directive: "Go" });
  await (await open().agent("b", { signal: stop.signal }).start()).receiveHandoff();
  stop.abort();
  const reader = new HandoffsReader(manifest, root, "default");
  reader.refresh();
  expect(reader.list()).toMatchObject([{ status: "taken", expired: true }]);
  expect(await (await start("b")).receiveHandoff()).toMatchObject({ delivery: 2 });
});

test("a fresh receiver reads back only as far as the oldest open handoff", async () => {
  const { start, path } = fleet();
  const [a, b] = [await start("a"), await start("b")];
  async function pass(count) {
    for (let n = 0; n < count; n++) {
      await a.handoff({ to: "b", directive: "x".repeat(2000) });
      await b.handoffs.complete(await b.receiveHandoff());
    }
  }
  await pass(30);
  await a.handoff({ to: "b", directive: "Slow" });
  const slow = await b.receiveHandoff();
  await pass(5);
  await b.handoffs.release(slow);
  // Whoever read the first line would be refused.
  writeFileSync(path(INBOX), `{"format":2}\n${readFileSync(path(INBOX), "utf8")}`);
  const fresh = await start("b");
  expect(await fresh.receiveHandoff()).toMatchObject({ directive: "Slow", delivery: 2 });
  expect(await fresh.receiveHandoff()).toBeNull();
  await expect(fresh.handoffs.list()).rejects.toMatchObject(failure("NewerFormatError"));
  await fresh.complete();
});

test("a persistent handoff waits for a later run", async () => {
  const { open, start } = fleet({}, { handoffs: { lifetime: "persistent" } });
  await (await start("a", open("first"))).handoff({ to: "b", directive: "Go" });
  expect(await (await start("b", open("second"))).receiveHandoff()).toMatchObject({ run: "first" });
});

test("the check reports the cycle that the limit then refuses", async () => {
  const { root, start } = fleet();
  const [a, b] = [await start("a"), await start("b")];
  async function round() {
    await a.handoff({ to: "b", directive: "Yours" });
    await b.receiveHandoff();
    await b.handoff({ to: "a", directive: "No, yours" });
    await a.receiveHandoff();
  }
  for (let n = 0; n < 3; n++) await round();
  await expect(round()).rejects.toMatchObject({ reason: "cycle" });
  const { findings } = JSON.parse(fleetstate(root, ["check", "--json"]).stdout);
  expect(findings).toMatchObject([{ rule: "handoff-cycle", message: expect.stringContaining("a → b → a 3 times") }]);
});
