import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createFolder, removeFolder } from "../support/workspace.js";
import { connect, type Connection, eventsIn, fleetIn, NO_MODEL, stampsIn } from "./connect.js";

const own = (file: string, more = {}) => ({ file, writers: ["writer"], concurrency: "single-writer", ...more });
const ODD_NAMES = ["my piece", "my/piece", "my_piece", "日本", "中国", "constructor", "x".repeat(64)];
const PAGE_LIMIT = 40_000;

const spec = {
  specVersion: 1,
  name: "newsroom",
  agents: { writer: { description: "Drafts the article." }, researcher: {} },
  state: {
    research: own("research.json", { writers: ["researcher"] }),
    article: own("article.md", { format: "text", description: "The draft." }),
    outline: own("outline.json", { schema: { $ref: "#/$defs/outline" } }),
    tree: own("tree.json", { schema: { $ref: "#/$defs/node" } }),
    bulk: own("bulk.json"),
    images: own("images/{name}", { format: "binary" }),
    progress: own("state.json", {
      key: "progress",
      writers: ["*"],
      concurrency: "locked",
      schema: { type: "object", properties: { count: { type: "integer" }, done: { type: "array" } } },
      initial: { count: 0, done: [] },
    }),
    plan: own("state.json", { key: "plan", writers: ["*"], concurrency: "versioned" }),
    reviews: own("reviews.jsonl", { concurrency: "append-only", schema: { $ref: "#/$defs/heading" } }),
    ...Object.fromEntries(ODD_NAMES.map((name, index) => [name, own(`odd/${index}.json`)])),
  },
  $defs: {
    heading: { type: "string", minLength: 1 },
    outline: {
      type: "object",
      required: ["title"],
      properties: { title: { $ref: "#/$defs/heading" }, words: { type: "integer", minimum: 100 } },
    },
    node: { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/node" } } } },
  },
  memory: { lessons: { writers: ["*"], model: NO_MODEL } },
  tasks: { result: { type: "object", required: ["words"] } },
  knowledge: { predicates: { price: { values: "one", settle: "arbiter", arbiter: "writer", required: true } } },
  phases: { states: { draft: { next: { review: ["writer"] } }, review: { next: { done: ["researcher"] } }, done: {} } },
  handoffs: {},
};

let folder: string;
let writer: Connection;
const researcher = (work: (me: any) => unknown) => fleetIn(folder).agent("researcher").run(work);

beforeAll(async () => {
  folder = createFolder({ "state-spec.json": spec });
  writer = await connect(folder, ["--agent", "writer"], { versionNegotiation: { mode: "auto" } });
});
afterAll(async () => {
  await writer.client.close();
  removeFolder(folder);
});

describe("the list", () => {
  test("has a valid name of its own, annotations and an output schema for each tool", () => {
    expect(new Set(writer.names).size).toBe(writer.tools.length);
    for (const { name, description, annotations, outputSchema } of writer.tools) {
      expect(name).toMatch(/^[a-z][\w-]{1,40}$/);
      expect([description, annotations?.readOnlyHint, outputSchema?.type]).toEqual([
        expect.any(String),
        expect.any(Boolean),
        "object",
      ]);
    }
    expect(writer.names).not.toContain("state_write_research");
    expect(writer.client.getInstructions()).toContain("Drafts the article.");
  });

  test("has the spec's schemas with their definitions in place, and a reference only where one contains itself", () => {
    expect(writer.tool("state_write_outline").inputSchema.properties.value).toMatchObject({
      required: ["title"],
      properties: { title: { type: "string", minLength: 1 } },
    });
    expect(JSON.stringify(writer.tool("state_write_outline"))).not.toContain("$ref");
    const { properties, $defs } = writer.tool("state_write_tree").inputSchema;
    expect(properties.value.properties.children.items).toEqual({ $ref: "#/$defs/node" });
    expect($defs).toEqual({ node: spec.$defs.node });
    expect(writer.tool("tasks_complete").inputSchema.properties.result.required).toEqual(["words"]);
  });

  test("reaches every piece, whatever it is called", async () => {
    for (const piece of ODD_NAMES) {
      await writer.call(writer.tools.find(({ title }) => title === `Write ${piece}`)!.name, { value: piece });
      expect((await writer.call("state_read", { piece })).value).toBe(piece);
    }
  });
});

describe("state", () => {
  test("a value that breaks its schema gets every problem as feedback, and is not written", async () => {
    expect(await writer.refusal("state_write_outline", { value: { words: 5 } })).toBe(
      "The value for outline was refused:\n- title is required\n- words must be at least 100\n" +
        "Correct these problems and give the whole value again.",
    );
    expect(await writer.call("state_read", { piece: "outline" })).toMatchObject({ status: "missing", version: 0 });
  });

  test("wrong arguments are named, and null stands for one that is left out", async () => {
    const text = await writer.refusal("state_write_plan", { valeu: 1, status: "done" });
    for (const problem of ["value is required", "ifVersion is required", "status must be", "Did you mean value?"]) {
      expect(text).toContain(problem);
    }
    await writer.call("state_write_bulk", { value: null, note: null, ifVersion: null });
    expect((await writer.call("state_read", { piece: "bulk", path: null })).value).toBeNull();
    expect(await writer.refusal("state_read", { piece: "outlin" })).toContain("Did you mean outline?");
    expect(await writer.refusal("state_read", { piece: "images", name: "../state.json" })).toContain(
      "A name in images",
    );
  });

  test("a key called __proto__ is kept", async () => {
    await writer.call("state_write_bulk", { value: JSON.parse('{"__proto__": {"a": 1}}') });
    expect((await writer.send("state_read", { piece: "bulk" })).text).toContain('{"__proto__":{"a":1}}');
  });

  test("a partial value is refused with its note until it is allowed or marked", async () => {
    await writer.call("state_write_outline", { value: { title: "T" }, status: "partial", note: "no ending" });
    expect(await writer.refusal("state_read", { piece: "outline" })).toMatch(/no ending.*allowPartial: true\.$/);
    const patch = [{ op: "add", path: "/words", value: 200 }];
    expect(await writer.refusal("state_patch", { piece: "outline", patch })).toContain("Give status");
    expect(await writer.call("state_read", { piece: "outline", allowPartial: true })).toMatchObject({
      status: "partial",
    });
    await writer.call("state_mark", { piece: "outline", status: "complete" });
    await writer.call("state_patch", { piece: "outline", patch });
    expect((await writer.call("state_read", { piece: "outline" })).value).toEqual({ title: "T", words: 200 });
  });

  test("a locked piece loses no update to a model and an agent that write at once", async () => {
    async function increment(): Promise<void> {
      const { value, version } = await writer.call("state_read", { piece: "progress" });
      const next = { value: { ...value, count: value.count + 1 }, ifVersion: version };
      const { isError, text } = await writer.send("state_write_progress", next);
      if (!isError) return;
      expect(text).toContain("Read it again");
      await increment();
    }
    const add = (value: number) =>
      writer.call("state_patch", { piece: "progress", patch: [{ op: "add", path: "/done/-", value }] });
    await researcher((me) =>
      Promise.all(
        [0, 1, 2, 3, 4].flatMap((each) => [
          increment(),
          add(each),
          me.state.progress.update((now: any) => ({ ...now, count: now.count + 1 })),
        ]),
      ),
    );
    const { value } = await writer.call("state_read", { piece: "progress" });
    expect([value.count, value.done.sort()]).toEqual([10, [0, 1, 2, 3, 4]]);

    for (const op of ["replace", "add", "remove"]) {
      const blind = { piece: "progress", patch: [{ op, path: "/count", value: 0 }] };
      expect(await writer.refusal("state_patch", blind)).toContain("give its version as ifVersion");
    }
    expect(await writer.refusal("state_delete", { piece: "progress" })).toContain("ifVersion");
  });

  test("a versioned piece takes a write or a patch only from its present version", async () => {
    const { version } = await writer.call("state_write_plan", { value: ["a"], ifVersion: 0 });
    expect(await writer.refusal("state_write_plan", { value: [], ifVersion: 0 })).toContain(
      `version ${version}, not 0`,
    );
    const patch = [{ op: "add", path: "/-", value: "b" }];
    expect(await writer.refusal("state_patch", { piece: "plan", patch })).toContain("ifVersion");
    await writer.call("state_patch", { piece: "plan", patch, ifVersion: version });
    expect((await writer.call("state_read", { piece: "plan" })).value).toEqual(["a", "b"]);
  });

  test("records are appended, and a collection's bytes go as base64", async () => {
    await writer.call("state_append_reviews", { value: "good" });
    expect(await writer.refusal("state_append_reviews", { value: "" })).toContain("at least 1 character");
    expect((await writer.call("state_read", { piece: "reviews" })).value).toEqual(["good"]);

    const bytes = Buffer.from(Array.from({ length: 60_000 }, (_, index) => index % 251));
    await writer.call("state_write_images", { name: "cover.png", value: bytes.toString("base64") });
    expect(await writer.refusal("state_write_images", { name: "a.png", value: "data:image/png" })).toContain("base64");
    expect(readFileSync(join(folder, "images", "cover.png")).equals(bytes)).toBe(true);
    expect((await writer.call("state_read", { piece: "images" })).members).toEqual(["cover.png"]);
    const pages = await writer.pages("state_read", { piece: "images", name: "cover.png" });
    expect(pages.map(({ value }) => value).join("")).toBe(bytes.toString("base64"));
    await writer.call("state_delete", { piece: "images", name: "cover.png" });
    expect((await writer.call("state_read", { piece: "images" })).members).toEqual([]);
  });

  test("a large value comes in bounded pages that join up, unless it changes between them", async () => {
    const text = 'é😀"\n'.repeat(12_000);
    const items = Array.from({ length: 3000 }, (_, index) => ({ index }));
    await writer.call("state_write_article", { value: text });
    await writer.call("state_write_bulk", { value: { title: "T", items } });
    const texts = await writer.pages("state_read", { piece: "article" });
    expect(texts.map(({ value }) => value).join("")).toBe(text);
    expect(await writer.call("state_read", { piece: "bulk" })).toMatchObject({
      value: { title: "T" },
      part: { omitted: ["/items"] },
    });
    const lists = await writer.pages("state_read", { piece: "bulk", path: "/items" });
    expect(lists.flatMap(({ value }) => value)).toEqual(items);
    for (const page of [...texts, ...lists]) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(PAGE_LIMIT);

    await writer.call("state_write_article", { value: "" });
    expect(await writer.refusal("state_read", { piece: "article", cursor: texts[0].nextCursor })).toContain(
      "has changed",
    );
  });
});

describe("looking back", () => {
  beforeAll(async () => {
    await researcher((me) => me.state.research.write({ findings: [] }, { status: "partial", note: "rate limited" }));
    await writer.call("state_read", { piece: "research", allowPartial: true });
    await writer.call("state_write_article", { value: "" });
  });

  test("the summary, the checks and Why lead to the partial value that was read", async () => {
    expect((await writer.call("fleet_summary")).text).toContain("research: partial (rate limited)");
    expect((await writer.call("fleet_check")).findings[0]).toMatchObject({ rule: "partial-read", piece: "research" });
    expect((await writer.call("state_why", { piece: "article" })).suspect.message).toContain("rate limited");
  });

  test("history gives the revisions, a past value, and who changed each field", async () => {
    const first = await writer.call("state_write_tree", { value: { a: 1, b: 1 } });
    const second = await writer.call("state_write_tree", { value: { a: 1, b: 2 } });
    const pages = await writer.pages("state_revisions", { piece: "tree", limit: 1 });
    expect(pages.flatMap(({ revisions }) => revisions)).toMatchObject([{ rev: 2, fields: ["b"] }, { rev: 1 }]);
    expect((await writer.call("state_at", { piece: "tree", at: first.version })).value).toEqual({ a: 1, b: 1 });
    expect((await writer.call("state_blame", { piece: "tree" })).fields).toMatchObject([
      { path: "/a", rev: first.version, agent: "writer" },
      { path: "/b", rev: second.version },
    ]);
  });

  test("events come once each, in order and in bounded pages, while the log grows", async () => {
    const emit = (from: number, count: number) =>
      researcher(async (me) => {
        for (let n = from; n < from + count; n++)
          await me.events.emit("step", { n, body: "x".repeat(n % 500 ? 50 : 99_000) });
      });
    await emit(0, 700);
    const request = { query: "type:step payload.n>=0", limit: 200 };
    const first = await writer.call("events_query", request);
    await emit(700, 5);
    const pages = [first, ...(await writer.pages("events_query", { ...request, cursor: first.nextCursor }))];
    const numbers = (all: any[]) => all.flatMap(({ events }) => events.map(({ payload }: any) => payload.n));
    expect(numbers(pages)).toEqual([...Array(700).keys()].reverse());
    for (const page of pages) expect(JSON.stringify(page).length).toBeLessThan(PAGE_LIMIT);
    expect(pages.at(-1).events.at(-1).clipped).toBe(true);
    expect(numbers(await writer.pages("events_query", { ...request, order: "oldest" }))).toEqual([
      ...Array(705).keys(),
    ]);
    expect(await writer.call("events_query", { ...request, count: true })).toEqual({ count: 705 });
    const wide = Object.fromEntries(Array.from({ length: 99 }, (_, key) => [key + "\0".repeat(200), "\0".repeat(200)]));
    appendFileSync(join(folder, "events.jsonl"), `${JSON.stringify({ event_type: "wide", ...wide })}\n`);
    expect((await writer.call("events_query", { limit: 1 })).events).toMatchObject([
      { event_type: "wide", clipped: true },
    ]);
    expect(await writer.refusal("events_query", { query: "agnet:writer" })).toContain("Did you mean agent?");
  });
});

describe("the sections", () => {
  test("memories are remembered, recalled, superseded and forgotten, and bad texts are refused with the limit", async () => {
    const remember = (text: string, more = {}) =>
      writer.call("memory_remember", { collection: "lessons", text, ...more });
    const recalled = async () =>
      (await writer.call("memory_recall", { collection: "lessons", query: "E4021", limit: 3 })).results;
    await remember("Short titles do well.");
    const old = await remember("E4021 means that the quota is spent.");
    expect((await recalled())[0]).toMatchObject({ id: old.id, agent: "writer", score: expect.any(Number) });
    const { id } = await remember("E4021 means that the key has expired.", { supersedes: [old.id] });
    expect((await recalled()).map((each: any) => each.id)).toEqual([id]);
    expect(await writer.call("memory_forget", { collection: "lessons", id })).toEqual({ forgotten: true });
    expect(await recalled()).toEqual([]);
    for (const text of [" ", "x".repeat(20_000)]) {
      expect(await writer.refusal("memory_remember", { collection: "lessons", text })).toContain("16 KiB");
    }
  });

  test("a task is added, claimed, reported on and completed with a result that fits", async () => {
    await writer.call("tasks_add", { id: "intro", description: "Write the opening." });
    await writer.call("tasks_add", { id: "end", description: "Write the close.", dependsOn: ["intro"] });
    expect((await writer.call("tasks_claim")).task).toMatchObject({ id: "intro", assignee: "writer" });
    expect(await writer.call("tasks_claim")).toEqual({ task: null });
    await writer.call("tasks_update", { id: "intro", action: "progress", progress: 0.5 });
    expect(await writer.refusal("tasks_complete", { id: "intro", result: {} })).toContain("words is required");
    await writer.call("tasks_complete", { id: "intro", result: { words: 90 } });
    await writer.call("tasks_claim", { id: "end" });
    await writer.call("tasks_update", { id: "end", action: "release" });
    expect(await writer.call("tasks_list", { ready: true })).toMatchObject({ tasks: [{ id: "end" }], total: 1 });
  });

  test("facts are asserted, and their conflict is settled by its arbiter", async () => {
    await researcher((me) => me.knowledge.assert({ subject: "pro", predicate: "price", object: 20 }));
    const { fact } = await writer.call("facts_assert", { subject: "pro", predicate: "price", object: 25 });
    expect(fact.status).toBe("disputed");
    const { conflicts } = await writer.call("facts_conflicts");
    expect(await writer.call("facts_settle", { id: conflicts[0].id, object: 20 })).toEqual({ stillOpen: null });
    expect((await writer.call("facts_query", { subject: "pro" })).facts).toMatchObject([{ object: 20 }]);
    const other = await writer.call("facts_assert", { subject: "team", predicate: "has", object: "seats" });
    expect((await writer.call("facts_gaps")).gaps).toEqual([{ subject: "team", predicate: "price" }]);
    expect(await writer.call("facts_retract", { id: other.fact.id })).toEqual({ retracted: true });
  });

  test("the phase moves only as the spec allows", async () => {
    expect(await writer.call("phase_read")).toEqual({ phase: "draft", moves: ["review"] });
    expect(await writer.refusal("phase_move", { to: "done" })).toContain("review");
    await writer.call("phase_move", { to: "review" });
    expect(await writer.call("phase_read")).toEqual({ phase: "review", moves: [] });
  });

  test("work is handed off and taken", async () => {
    await researcher((me) => me.handoff({ to: "writer", directive: "Draft it." }));
    const { handoff } = await writer.call("handoffs_receive");
    expect(handoff.text).toContain("Draft it.");
    await writer.call("handoffs_release", { id: handoff.id, reason: "later" });
    expect((await writer.call("handoffs_list", { status: "waiting" })).handoffs).toMatchObject([{ reason: "later" }]);
    await writer.call("handoffs_receive");
    await writer.call("handoffs_complete", { id: handoff.id });
    expect(await writer.call("handoffs_receive")).toEqual({ handoff: null });
    const { id } = await writer.call("handoffs_send", { to: "researcher", directive: "Find more." });
    expect((await writer.call("handoffs_list")).handoffs).toMatchObject([
      { status: "completed" },
      { status: "waiting" },
    ]);
    expect((await writer.call("handoffs_read", { id })).handoff.text).toContain("Find more.");
  });
});

test("all of it was one invocation of the agent, which ends when the client leaves", async () => {
  await writer.client.close();
  const events = eventsIn(folder).filter(({ agent_id }) => agent_id === "writer");
  expect(new Set(events.map(({ invocation_id }) => invocation_id)).size).toBe(1);
  expect([events[0].event_type, events.at(-1).event_type]).toEqual(["started", "completed"]);
});

test("a server with no agent reads the sections, and writes not even their caches", async () => {
  rmSync(join(folder, "coordination", "default", "tasks", ".index"), { recursive: true });
  const before = stampsIn(folder);
  const anyone = await connect(folder, []);
  expect((await anyone.call("tasks_list")).total).toBe(2);
  expect((await anyone.call("facts_query")).total).toBe(1);
  expect(await anyone.call("phase_read")).toEqual({ phase: "review", moves: [] });
  expect((await anyone.call("fleet_summary")).text).toContain("Phase: review");
  await anyone.client.close();
  expect(stampsIn(folder)).toEqual(before);
});
