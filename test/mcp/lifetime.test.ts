import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, fleetstate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { connect, eventsIn, fleetIn, isAlive, stampsIn } from "./connect.js";

const LEASE_MS = 200;
const draft = { file: "{run}/draft.json", writers: ["writer"], concurrency: "single-writer" };
const spec = {
  specVersion: 1,
  name: "desk",
  agents: { writer: {}, editor: {} },
  state: { draft },
  tasks: {},
  handoffs: {},
  locks: { leaseMs: LEASE_MS },
};

async function serve(...args: string[]) {
  const folder = workspace({ "state-spec.json": spec });
  const server = await connect(folder, ["--agent", "writer", ...args]);
  onTestFinished(() => server.client.close());
  const lifecycle = () =>
    eventsIn(folder)
      .filter(({ agent_id, event_type }) => agent_id === "writer" && /^(started|completed|failed)$/.test(event_type))
      .map(({ event_type, run_id }) => `${event_type} ${run_id}`);
  return { folder, lifecycle, ...server };
}

test("looking logs nothing, a claim outlasts its lease while the client is idle, and a signal ends the invocation", async () => {
  const { folder, call, pid, lifecycle } = await serve("--run", "night");
  const before = stampsIn(folder);
  for (const tool of ["fleet_summary", "events_query", "fleet_check"]) await call(tool);
  expect(stampsIn(folder)).toEqual(before);

  await call("tasks_add", { id: "intro", description: "Write it." });
  await call("tasks_claim");
  const heartbeat = join(folder, ".fleet", "live", eventsIn(folder)[0].invocation_id);
  const claimed = Date.now();
  await expect.poll(() => statSync(heartbeat).mtimeMs).toBeGreaterThan(claimed + 4 * LEASE_MS);
  const claim = () =>
    fleetIn(folder, "night")
      .agent("editor")
      .run((me: any) => me.tasks.claim());
  expect(await claim()).toBeNull();

  await fleetIn(folder).startRun({ id: "day" });
  expect((await call("fleet_summary")).run).toBe("night");

  // Windows has no signal that a process can handle.
  if (process.platform === "win32") return;
  process.kill(pid, "SIGTERM");
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(lifecycle()).toEqual(["started night", "completed night"]);
  expect(await claim()).toMatchObject({ id: "intro" });
});

test("it follows the current run and the spec, and lets no write cross from one to the next", async () => {
  const { folder, client, call, send, refusal, lifecycle } = await serve();
  await fleetIn(folder).startRun({ id: "one" });
  await call("state_write_draft", { value: 1 });
  await fleetIn(folder).startRun({ id: "two" });
  expect(await refusal("state_write_draft", { value: 1 })).toMatch(/Nothing was done[^]*Run two has begun/);
  expect(existsSync(join(folder, "two", "draft.json"))).toBe(false);
  await call("state_write_draft", { value: 2 });
  expect((await call("state_read", { piece: "draft", run: "one" })).value).toBe(1);

  writeFiles(folder, { "state-spec.json": { ...spec, description: "Only words have changed." } });
  await fleetIn(folder)
    .agent("editor")
    .run((me: any) => me.handoff({ to: "writer", directive: "Shorten it." }));
  await call("handoffs_receive");
  expect(lifecycle().sort()).toEqual(["completed one", "started one", "started two"]);

  writeFiles(folder, { "state-spec.json": "{" });
  expect(await refusal("state_read", { piece: "draft" })).toContain("The spec has an error at");

  const announced = new Promise((resolve) =>
    client.setNotificationHandler("notifications/tools/list_changed", resolve),
  );
  const taken = { ...draft, writers: ["editor"], readers: ["editor"] };
  writeFiles(folder, { "state-spec.json": { ...spec, state: { draft: taken } } });
  expect((await send("state_read", { piece: "draft" })).isError).toBe(true);
  await announced;
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("state_write_draft");
  expect((await send("handoffs_list")).text).toContain("The spec has changed.");
  await expect.poll(async () => (await call("handoffs_list")).handoffs).toMatchObject([{ status: "waiting" }]);
});

test("standard output holds only answers, also to a request past the limit and to the last one before the input ends", () => {
  const folder = workspace({ "state-spec.json": spec });
  const write = (id: number, value: unknown) => ({
    method: "tools/call",
    params: { name: "state_write_draft", arguments: { value } },
    id,
  });
  const greeting = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "shell", version: "1" } };
  const requests = [
    { id: 1, method: "initialize", params: greeting },
    write(2, "x".repeat(33 << 20)),
    write(3, "last"),
  ];
  const input = `not JSON\n${requests.map((request) => `${JSON.stringify({ jsonrpc: "2.0", ...request })}\r\n`).join("")}`;
  const { stdout, status } = spawnSync(process.execPath, [CLI, "mcp", "--agent", "writer"], { cwd: folder, input });
  const answers = String(stdout)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.sort((a, b) => a.id - b.id)).toMatchObject([
    { result: { serverInfo: { name: "fleetstate" } } },
    { id: 2, error: { message: expect.stringContaining("32 MiB") } },
    { result: { structuredContent: { version: 1 } } },
  ]);
  expect([status, readFileSync(join(folder, "default", "draft.json"), "utf8")]).toEqual([0, '"last"\n']);
  expect(eventsIn(folder).at(-1).event_type).toBe("completed");
});

test("an agent that the spec lacks is refused before anything is served", () => {
  expect(fleetstate(workspace({ "state-spec.json": spec }), ["mcp", "--agent", "writter"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("Did you mean writer?"),
  });
});
