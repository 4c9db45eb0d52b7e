import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetWith, owned, shared } from "../runtime/open-fleet.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { indented, jsonLines, liveTree } from "./live-tree.js";

const PIECES = {
  progress: shared("state.json", { key: "progress", initial: { done: 0 } }),
  outline: shared("state.json", { key: "outline" }),
  research: owned("results/research.json"),
  images: owned("results/images/{run}/{name}", { format: "binary" }),
  notes: owned(".private/a/notes.md", { format: "text" }),
  reviews: { file: "reviews.jsonl", writers: ["*"], concurrency: "append-only" },
};

test("the spec's pieces are promised, and then appear in place as agents write them", async () => {
  const fleet = fleetWith(PIECES, { "src/agent.ts": "", "package.json": {}, "yarn.lock": "" });
  const tree = await liveTree(fleet.root);
  expect(tree.text()).toBe(indented`
    state.json  not written yet  (absent)
      progress  not written yet  (absent)
      outline  not written yet  (absent)
    results  not written yet  (absent)
      images/{run}  not written yet  (absent)
      research.json  not written yet  (absent)
    .private/a  not written yet  (absent)
    reviews.jsonl  not written yet  (absent)
    events.jsonl  no events yet  (absent)
    Agents  none running
    Locks  none
  `);
  expect(tree.row("state.json", "progress")).toMatchObject({
    details: expect.arrayContaining(['Until it is written, readers get {"done":0}']),
    place: { file: fleet.path("state-spec.json"), line: 9 },
  });

  const handle = fleet.open();
  await handle.startRun({ id: "r1" });
  const [a, b] = [await fleet.start("a", handle), await fleet.start("b", handle)];
  await b.state.progress.update(() => ({ done: 1 }));
  await a.state.research.write({ findings: [] }, { status: "partial", note: "rate limited" });
  await a.state.images.at("cover.png").write(new Uint8Array(3));
  await a.state.notes.write("hello");
  await b.state.reviews.append({ verdict: "revise" });

  await expect.poll(() => tree.inAnHour().replace(/ {2}Agents.*|\nAgents.*/s, "")).toBe(indented`
    state.json  b
      progress  1 key · b
        done  1
      outline  not written yet  (absent)
    results  1 partial · 2 files  (partial)
      images/r1  1 file
        cover.png  a
      research.json  partial · a  (partial)
    .private/a  1 file
    reviews.jsonl  b
    events.jsonl
  `);
  expect(tree.row("results", "research.json").details).toContain("Partial: rate limited");
  expect(tree.row("results", "images/r1", "cover.png")).toMatchObject({ piece: "images", mark: "added" });
  expect(tree.row("results", "images/r1", "cover.png").facts).toEqual(["a", "3 B", expect.stringMatching(/now|ago/)]);

  await a.state.research.mark("complete");
  await expect.poll(() => tree.text("results")).not.toContain("partial");
  await handle.startRun({ id: "r2" });
  await expect.poll(() => tree.inAnHour("results", "images")).toBe(indented`
    r1  1 file
    r2  not written yet  (absent)
      {name}  not written yet  (absent)
  `);
});

test("an edit by hand is not put down to the last agent, and does not keep its status", async () => {
  const fleet = fleetWith({ research: owned("results/research.json") });
  await (await fleet.start()).state.research.write({ n: 1 }, { status: "partial" });
  const tree = await liveTree(fleet.root);
  expect(tree.text("results")).toBe("research.json  partial · a  (partial)");
  writeFileSync(fleet.path("results/research.json"), '{"n": 2}');
  await expect.poll(() => tree.inAnHour("results")).toBe("research.json  (external)");
});

test("with no spec and no heads, the log says who wrote what, however it spells the path", async () => {
  const root = workspace({
    "results/a.md": "",
    "results/b.md": "",
    "results/c.md": "",
    "notes/d.md": "",
    "notes/e.md": "",
  });
  writeFiles(root, {
    "events.jsonl": jsonLines(
      { actor: "one", type: "file.saved", data: { path: "./results/a.md", partial: true } },
      { actor: "two", type: "file.saved", data: { path: join(root, "results/b.md") } },
      { actor: "three", type: "task.done", data: { output: "c.md" } },
      { actor: "four", type: "file.saved", data: { path: "notes\\d.md" } },
      { actor: "five", type: "file.saved", data: { path: "../outside.md" } },
    ),
  });
  expect((await liveTree(root)).expanded().replace(/\nevents.*/s, "")).toBe(indented`
    results  1 partial · 3 files  (partial)
      a.md  partial · one  (partial)
      b.md  two
      c.md  three
    notes  1 file
      d.md  four
  `);
});

test("nothing outside the root is read, and the tree says so", async () => {
  const folder = workspace({
    "secret/key.json": { key: "SECRET" },
    "fleet/results/own.md": "",
    "fleet/state-spec.json": {
      specVersion: 1,
      name: "x",
      agents: { a: {} },
      state: { key: owned("../secret/key.json") },
    },
  });
  symlinkSync(join(folder, "secret"), join(folder, "fleet/results/linked"), "junction");
  symlinkSync(join(folder, "fleet/results"), join(folder, "fleet/results/circle"), "junction");
  const tree = await liveTree(folder);
  expect(tree.expanded()).toMatch(
    /^The spec has 1 error {2}line 9: .*\nkey {2}\.\.\/secret\/key\.json leaves the root.*\nresults.*\n {2}own\.md\n {2}linked {2}leaves the root/,
  );
  expect(tree.expanded()).not.toContain("SECRET");
});

test.skipIf(process.platform === "win32")("a pipe, and links that lead to each other, are passed over", async () => {
  const root = workspace({ "state.json": {}, "results/a/x.md": "", "results/b/y.md": "" });
  spawnSync("mkfifo", [join(root, "results/pipe.json"), join(root, "state.json.lock")]);
  symlinkSync("../b", join(root, "results/a/to-b"));
  symlinkSync("../a", join(root, "results/b/to-a"));
  const text = (await liveTree(root)).expanded();
  expect(text).not.toContain("pipe");
  expect(text.split("\n").length).toBeLessThan(20);
});

test("looking changes nothing", async () => {
  const fleet = fleetWith(PIECES, { "state.json": "{", "results/research.json": { edited: true } });
  mkdirSync(fleet.path("state.json.lock/1~999999999~box~a~n"), { recursive: true });
  const stamps = () =>
    ["", ...readdirSync(fleet.root, { recursive: true, encoding: "utf8" })].map((path) => [
      path,
      statSync(fleet.path(path)).ctimeMs,
    ]);
  const before = stamps();
  const tree = await liveTree(fleet.root);
  tree.live.refresh();
  expect(tree.expanded()).toMatch(/unreadable.*edited.*lease expired/s);
  expect(stamps()).toEqual(before);
});

test("a root that is deleted and made again is followed", async () => {
  const root = workspace({ "state.json": { n: 1 }, "results/a.md": "" });
  const tree = await liveTree(root);
  rmSync(root, { recursive: true });
  await expect.poll(() => tree.text()).not.toMatch(/state\.json|results/);
  writeFiles(root, { "state.json": { n: 2 }, "results/deep/b.md": "" });
  await expect.poll(() => tree.expanded()).toMatch(/n {2}2.*b\.md/s);
});

test("thousands of results are paged in natural order, and any one's values are read when it is opened", async () => {
  const root = workspace({ "state.json": {}, "results/0.json": "0" });
  for (let index = 1; index < 2000; index++) writeFileSync(join(root, `results/${index}.json`), `{"n": ${index}}`);
  const tree = await liveTree(root);
  expect(tree.row("results")).toMatchObject({ facts: ["2,000 files"], children: "folded" });
  expect(tree.children("results")).toHaveLength(20);
  expect(tree.live.snapshot.files.filter(({ content }) => content).length).toBeLessThan(600);

  const unread = tree.live.snapshot.files.findLast(({ content }) => !content)!;
  const number = Number(/\d+/.exec(unread.path));
  const first = number - (number % 100);
  tree.live.open(unread.path);
  expect(tree.text("results", `${first}.json … ${first + 99}.json`, `${number}.json`)).toBe(`n  ${number}`);
});

test("a state file past the size limit is listed, with the limit, and not read", async () => {
  const root = workspace({ "state.json": "" });
  truncateSync(join(root, "state.json"), 70_000_000);
  expect((await liveTree(root)).text("state.json")).toBe("Values are shown for files of up to 64 MiB.  (warning)");
});
