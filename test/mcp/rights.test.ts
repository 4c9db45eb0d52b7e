import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fleetstate } from "../support/cli.js";
import { createFolder, removeFolder, writeFiles } from "../support/workspace.js";
import { connect, type Connection, eventsIn, fleetIn, NO_MODEL, stampsIn } from "./connect.js";

/** Every planted secret has this in it, and so have the names of the hidden pieces that are never asked for. */
const SECRET = /zq9/i;
const kept = { writers: ["keeper"], readers: ["keeper"] };
const piece = (file: string, more = {}) => ({ file, writers: ["keeper"], concurrency: "single-writer", ...more });
const strict = { type: "object", additionalProperties: { type: "string" }, description: "zq9-schema" };

const spec = {
  specVersion: 1,
  name: "vault",
  agents: { keeper: {}, guest: {}, courier: {} },
  state: {
    vault: piece("private/vault.json", { ...kept, schema: strict, description: "zq9-description" }),
    token: piece("state.json", { ...kept, key: "token", initial: "zq9-initial" }),
    zq9files: piece("private/{name}.md", { ...kept, format: "text" }),
    ledger: piece("ledger.jsonl", { ...kept, concurrency: "append-only", schema: strict }),
    status: piece("state.json", { key: "status", writers: ["*"], concurrency: "locked", initial: { step: 0 } }),
    report: piece("report.json"),
    fresh: piece("fresh.json"),
    pair: piece("pair.json", { readers: ["guest"] }),
    left: piece("broken.json", { key: "left" }),
    right: piece("broken.json", { ...kept, key: "right" }),
  },
  memory: {
    diary: { ...kept, model: NO_MODEL, description: "zq9-diary" },
    lessons: { writers: ["*"], model: NO_MODEL, pieces: ["vault", "zq9files", "report", "left"] },
  },
  tasks: kept,
  knowledge: kept,
  phases: { ...kept, states: { zq9one: { next: { zq9two: ["keeper"] } }, zq9two: {} } },
  handoffs: {},
  events: { retention: { keepDays: 1 } },
};

let folder: string;
let packet: string;
let hashes: string[];

beforeAll(async () => {
  const removed = piece("removed.json", kept);
  folder = createFolder({ "state-spec.json": { ...spec, state: { ...spec.state, removed } } });
  const fleet = fleetIn(folder);
  await fleet.agent("keeper").run(async (me: any) => {
    await me.state.removed.write("zq9-removed", { note: "zq9-removed-note" });
    await me.state.vault.write({ key: "zq9-blob" });
    await me.state.vault.write({ key: "zq9-patch" }, { status: "partial", note: "zq9-note" });
    await me.state.token.write("zq9-key");
    await me.state.status.update(() => ({ step: 1 }));
    await me.state.token.write("zq9-key-patch", { status: "partial", note: "zq9-key-note" });
    await me.state.status.update(() => ({ step: 2 }));
    await me.state.zq9files.at("zq9-member").write("zq9-text");
    await me.state.ledger.append({ entry: "zq9-record" });
    await me.state.vault.read({ allowPartial: true });
    await me.state.report.write({ lesson: "open" });
    await me.state.pair.write("for two");
    await me.memory.diary.remember("zq9-memory open", { tags: ["zq9-tag"] });
    await me.memory.lessons.remember("an open lesson");
    await me.tasks.add({ id: "zq9-task", description: "zq9-task-text" });
    await me.tasks.claim();
    await me.tasks.progress("zq9-task", { note: "zq9-progress" });
    await me.knowledge.assert({ subject: "zq9-subject", predicate: "is", object: "zq9-object" });
    await me.phase.to("zq9two", { note: "zq9-phase" });
    ({ id: packet } = await me.handoff({ to: "courier", directive: "zq9-directive", task: "zq9-task" }));
    await me.events.emit("tool_called", { command: "cat private/vault.json", output: "zq9-output" });
    await me.events.emit("tool_called", { tool: "search" });
  });
  const failing = (work: (me: any) => unknown) =>
    fleet
      .agent("keeper")
      .run(work)
      .catch(() => undefined);
  await failing(() => Promise.reject(new Error("rate limited")));
  await failing(async (me) => {
    await me.state.report.write({ lesson: "open again" });
    await me.state.vault.read();
  });
  await fleet.agent("courier").run((me: any) => me.state.report.read());

  const hashOf = (file: string) =>
    createHash("sha256")
      .update(readFileSync(join(folder, file)))
      .digest("hex");
  hashes = ["state.json", "private/vault.json"].map(hashOf);
  hashes.push(eventsIn(folder).find(({ event_type }) => event_type === "handoff").attachments.packet.blob);

  const byHand = (event_type: string, payload: object) =>
    JSON.stringify({
      timestamp: new Date().toISOString(),
      agent_id: "courier",
      run_id: "default",
      event_type,
      payload,
    });
  const lines = [
    byHand("file_written", { file: "state.json", value: { token: "zq9-by-hand" }, status: "partial", note: "zq9-why" }),
    byHand("file_read", { path: join(folder, "private", "vault.json"), content: "zq9-absolute" }),
    byHand("failed", { file: "vault.json", error: "zq9-error" }),
    byHand("snapshot", { state: { token: "zq9-dump" } }),
    '{"event_type":"state_written","payload":{"patch":[{"op":"add","path":"/key","value":"zq9-torn"',
  ];
  appendFileSync(join(folder, "events.jsonl"), `${lines.join("\n")}\n`);
  writeFiles(folder, {
    "state-spec.json": spec,
    "private/vault.json": { "zq9-misfit": 1 },
    "coordination/knowledge.jsonl": '{"format":1,"zq9-bad-fact":1}\n',
    "ledger.jsonl": '{"zq9-bad-record":1}\n',
    "broken.json": '{"left": 1, "right": {"zq9-twice": 1, "zq9-twice": 2}}',
    "fresh.json": { saved: "by hand" },
  });
});
afterAll(() => removeFolder(folder));

/** Calls every tool that only reads, on every name, whether it is offered or not. */
async function tryEverything({ send, pages }: Connection) {
  for (const tool of ["events_query", "fleet_check", "fleet_summary"]) await pages(tool);
  for (const query of ["is:unreadable", "is:failure", "type:state_written"]) await pages("events_query", { query });
  const names = ["status", "report", "left", "vault", "vaul", "token", "removed", "state.json", "@tasks", "@handoffs"];
  for (const piece of names) {
    await send("state_read", { piece, allowPartial: true });
    for (const tool of ["state_why", "state_revisions", "state_blame"]) await send(tool, { piece });
    for (const at of [1, 2, "now", "token@1", "private/vault.jso@1"]) await send("state_at", { piece, at });
  }
  for (const collection of ["diary", "lessons", "diar"]) await send("memory_recall", { collection, query: "open key" });
  for (const tool of ["tasks_list", "facts_query", "facts_conflicts", "facts_gaps", "phase_read", "handoffs_list"])
    await send(tool);
  await send("handoffs_read", { id: packet });
}

function expectNothingHidden({ heard }: Connection) {
  expect(heard.filter((text) => SECRET.test(text) || hashes.some((hash) => text.includes(hash)))).toEqual([]);
}

test("the agent that may read them finds the secrets by the same calls", async () => {
  const keeper = await connect(folder, ["--agent", "keeper"]);
  for (const tool of ["events_query", "fleet_check"]) await keeper.pages(tool);
  await keeper.client.close();
  for (const secret of ["patch", "key-note", "task-text", "object", "output", "by-hand", "misfit", "twice", "schema"]) {
    expect(keeper.heard.join()).toContain(`zq9-${secret}`);
  }
});

describe("another agent", () => {
  let guest: Connection;
  beforeAll(async () => void (guest = await connect(folder, ["--agent", "guest"])));
  afterAll(() => guest.client.close());

  test("hears no secret from any tool, list or error", async () => {
    await tryEverything(guest);
    await guest.send("handoffs_send", { to: "courier", directive: "open key", include: ["vault"] });
    const { id } = await guest.call("handoffs_send", { to: "keeper", directive: "open key" });
    await guest.call("handoffs_read", { id });
    const { notice } = await guest.call("memory_recall", { collection: "lessons", query: "open" });
    expect(notice).toContain("A key appears twice");
    expectNothingHidden(guest);
  });

  test("cannot tell a right guess from a wrong one by a query's matches or their number", async () => {
    const count = async (query: string) => (await guest.call("events_query", { query, count: true })).count;
    for (const query of ["zq9", "payload.note:zq9*", "payload.patch:*zq9*", "payload.error:*zq9*", hashes[0]]) {
      expect([await count(query), await count(`-${query}`)]).toEqual([0, await count("")]);
    }
    const relevances = async (query: string) =>
      (await guest.call("memory_recall", { collection: "lessons", query })).results.map(
        ({ parts }: any) => parts.relevance,
      );
    expect(await relevances("open")).not.toEqual([]);
    expect(await relevances("open zq9")).toEqual(await relevances("open zq8"));
  });

  test("still sees its own key's changes in the shared file, and others' harmless events and errors", async () => {
    const payloads = async (query: string) =>
      (await guest.call("events_query", { query })).events.map(({ payload }: any) => payload);
    expect((await payloads("type:state_written payload.piece:status"))[0].patch).toEqual([
      { op: "replace", path: "/status/step", value: 2 },
    ]);
    expect(await payloads("type:tool_called")).toEqual([{ tool: "search" }, { withheld: true }]);
    expect(await payloads("type:failed agent:keeper")).toMatchObject([{ withheld: true }, { error: "rate limited" }]);
    expect((await guest.call("state_at", { piece: "status", at: 3 })).value).toEqual({ step: 1 });
    expect((await guest.call("state_read", { piece: "pair" })).value).toBe("for two");
    const { findings } = await guest.call("fleet_check");
    expect(findings).toContainEqual(expect.objectContaining({ rule: "partial-read", piece: "report" }));
  });

  test("can change nothing that it does not own", async () => {
    const patch = [{ op: "add", path: "/a", value: "b" }];
    const before = readFileSync(join(folder, "report.json"), "utf8");
    expect(await guest.refusal("state_patch", { piece: "report", patch })).toContain("guest may not write report");
    expect(await guest.refusal("state_delete", { piece: "vault" })).toContain("guest may not read");
    expect(await guest.refusal("state_write_report", { value: 1 })).toContain("only the rights of guest");
    expect(await guest.refusal("memory_remember", { collection: "diary", text: "x" })).toContain("may not read");
    await guest.refusal("tasks_claim");
    expect(readFileSync(join(folder, "report.json"), "utf8")).toBe(before);
  });
});

test("with no agent it reads only what all may, also in a compacted log, and leaves the folder untouched", async () => {
  const log = join(folder, "events.jsonl");
  const aged = readFileSync(log, "utf8").replaceAll(/"timestamp":"\d{4}/g, '"timestamp":"2020');
  writeFiles(folder, { "events.jsonl": aged, "fresh.json": { saved: "again" } });
  const anyone = await connect(folder, []);
  expect(anyone.tools.filter(({ annotations }) => !annotations?.readOnlyHint)).toEqual([]);

  const before = stampsIn(folder);
  await tryEverything(anyone);
  expect((await anyone.call("state_read", { piece: "fresh" })).value).toEqual({ saved: "again" });
  expect((await anyone.call("memory_recall", { collection: "lessons", query: "open lesson" })).results).not.toEqual([]);
  expect(await anyone.refusal("state_read", { piece: "pair" })).toContain("no --agent");
  expect(await anyone.refusal("memory_remember", { collection: "lessons", text: "x" })).toContain("only reads");
  expect(stampsIn(folder)).toEqual(before);

  expect(fleetstate(folder, ["compact"]).status).toBe(0);
  expect((await anyone.call("events_query", { query: "payload.snapshot:true" })).events).not.toEqual([]);
  await tryEverything(anyone);
  await anyone.client.close();
  expectNothingHidden(anyone);
});
