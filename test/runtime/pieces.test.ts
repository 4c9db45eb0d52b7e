import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { workspace } from "../support/workspace.js";
import { failure, fleetWith, owned, shared } from "./open-fleet.js";

const counter = { type: "object", required: ["n"], properties: { n: { type: "integer" } } };

describe("modes", () => {
  const pieces = {
    fixed: { file: "fixed.json", concurrency: "read-only", initial: 1 },
    mine: owned("mine.json", { readers: ["a"] }),
    count: shared("state.json", { key: "count", initial: 0 }),
    plan: shared("state.json", { key: "plan", concurrency: "versioned", initial: [] }),
    notes: shared("notes.jsonl", { concurrency: "append-only", schema: counter }),
  };

  test("ownership holds at run time", async () => {
    const { start, open, writes } = fleetWith(pieces);
    const { state } = await start("b");
    await expect(state.mine.read()).rejects.toMatchObject(failure("OwnershipError", "b may not read mine. Only a may"));
    await expect(state.mine.write(1)).rejects.toMatchObject(failure("OwnershipError"));
    await expect(state.mine.delete()).rejects.toMatchObject(failure("OwnershipError"));
    await expect(state.fixed.update(() => 2)).rejects.toMatchObject(failure("OwnershipError", "No agent may"));
    expect(() => open().agent("(operator)")).toThrow("has no agent");
    expect(writes()).toEqual([]);
  });

  test("a call of another mode says which to use", async () => {
    const { state } = await fleetWith(pieces).start();
    await expect(state.count.write(1)).rejects.toMatchObject(failure("UsageError", "use update()"));
    await expect(state.plan.write([])).rejects.toMatchObject(failure("UsageError", "ifVersion"));
    await expect(state.plan.update((plan) => plan)).rejects.toMatchObject(failure("UsageError", "ifVersion"));
    await expect(state.notes.write([])).rejects.toMatchObject(failure("UsageError", "append()"));
    await expect(state.count.update(async (n) => n)).rejects.toMatchObject(failure("UsageError", "synchronous"));
  });

  test("a version moves only with its own piece", async () => {
    const { state } = await fleetWith(pieces, { "state.json": { theirs: 1 } }).start();
    expect(await state.plan.readVersioned()).toMatchObject({ value: [], version: 0 });
    const { version } = await state.plan.write(["x"], { ifVersion: 0 });
    await state.count.update((n) => n + 1);
    await expect(state.plan.write(["y"], { ifVersion: 0 })).rejects.toMatchObject({
      name: "VersionConflictError",
      currentVersion: version,
    });
    await state.plan.write(["y"], { ifVersion: version });
    expect(await state.plan.read()).toEqual(["y"]);
  });

  test("writes that are not awaited land in order, with the values as they were given", async () => {
    const { state } = await fleetWith(pieces).start();
    const list: number[] = [];
    const pending = [1, 2, 3].map((n) => (list.push(n), state.mine.write(list)));
    list.length = 0;
    expect(await Promise.all(pending)).toEqual([{ version: 1 }, { version: 2 }, { version: 3 }]);
    await state.mine.rollback(2);
    expect(await state.mine.read()).toEqual([1, 2]);
  });

  test("a property that is undefined is absent, to the schema, the file and the patch", async () => {
    const schema = { properties: { a: { type: "string" }, b: {} }, required: ["b"], additionalProperties: false };
    const { start, text, writes } = fleetWith({ own: owned("o.json", { schema }) });
    const { own } = (await start()).state;
    await own.write({ a: "x", b: 1, stray: undefined });
    await own.update((value) => ({ ...value, a: undefined, b: [{ c: undefined }] }));
    expect(JSON.parse(text("o.json"))).toStrictEqual({ b: [{}] });
    expect(writes()[1].patch).toStrictEqual([
      { op: "remove", path: "/a" },
      { op: "replace", path: "/b", value: [{}] },
    ]);
    await expect(own.write({ b: undefined })).rejects.toMatchObject(failure("StateValidationError", "b is required"));
  });

  test("a long note is cut at a whole character", async () => {
    const { own } = (await fleetWith({ own: owned("o.json") }).start()).state;
    const noteOf = async (note) => (await own.write(1, { note }), (await own.readVersioned()).note);
    expect(await noteOf("😀".repeat(4096))).toBe("😀".repeat(4096));
    expect(await noteOf("😀".repeat(4097))).toBe(`${"😀".repeat(4095)}…`);
  });

  test.each([
    ["little", [0xff, 0xfe, 0x31, 0, 0x0a, 0]],
    ["big", [0xfe, 0xff, 0, 0x31, 0, 0x0a]],
  ])("%s-endian UTF-16 records are read, and not appended to", async (_order, bytes) => {
    const list = shared("l.jsonl", { concurrency: "append-only" });
    const { state } = await fleetWith({ list }, { "l.jsonl": Uint8Array.from(bytes) }).start();
    await expect(state.list.append(2)).rejects.toMatchObject(failure("CorruptStateError", "UTF-16"));
    expect(await state.list.read()).toEqual([1]);
  });

  test("a locked piece with no initial value starts from undefined", async () => {
    const { state } = await fleetWith({ tally: shared("t.json"), own: owned("o.json") }).start();
    await expect(state.tally.read()).rejects.toMatchObject(failure("MissingStateError", "t.json"));
    expect(await state.tally.update((n = 10) => n + 1)).toEqual({ value: 11, version: 1 });
    await expect(state.own.update(() => 1)).rejects.toMatchObject(failure("MissingStateError"));
  });

  test("records survive a stump, a hand-saved last line and a BOM", async () => {
    const { start, text, events, path } = fleetWith(pieces, {
      "notes.jsonl": '\uFEFF{"n":1}\r\n\r\n{"n":{"n":9}\n{"n":2}',
    });
    const { state } = await start();
    await state.notes.append({ n: 3 });
    await expect(state.notes.append({})).rejects.toMatchObject(failure("StateValidationError", "n is required"));
    expect(await state.notes.read()).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    const [{ payload }] = events("state_appended");
    expect(Buffer.from(text("notes.jsonl")).toString("utf8", payload.offset, payload.offset + payload.bytes)).toBe(
      '{"n":3}',
    );

    writeFileSync(path("notes.jsonl"), '{"n":1}\n{"n": "2"}\n');
    await expect(state.notes.read()).rejects.toMatchObject(failure("CorruptStateError", "notes.jsonl:2:7"));
  });
});

describe("status", () => {
  test("partial is refused with its note until it is allowed or marked complete", async () => {
    const { start, events } = fleetWith({ research: owned("r.json") });
    const [a, b] = [await start("a"), await start("b")];
    await a.state.research.write([], { status: "partial", note: "rate limited" });
    await expect(b.state.research.read()).rejects.toMatchObject({ name: "PartialStateError", note: "rate limited" });
    await expect(a.state.research.update((r) => r)).rejects.toMatchObject({ name: "PartialStateError" });
    await b.state.research.read({ allowPartial: true });
    await b.state.research.read({ allowPartial: true });
    await a.state.research.mark("complete");
    expect(await b.state.research.read()).toEqual([]);
    expect(events("state_read").map(({ payload }) => payload)).toEqual([
      { piece: "research", file: "r.json", rev: 1, status: "partial", note: "rate limited" },
      { piece: "research", file: "r.json", rev: 2, status: "complete" },
    ]);
  });

  test("writeWithRetry hands back feedback, and gives up after its attempts", async () => {
    const { state } = await fleetWith({ c: owned("c.json", { schema: counter }) }).start();
    const told: unknown[] = [];
    const result = await state.c.writeWithRetry(async (feedback) => (told.push(feedback), { n: feedback ? 2 : "2" }));
    expect(result).toEqual({ value: { n: 2 }, version: 1 });
    expect(told).toEqual([undefined, expect.stringContaining("- n must be an integer, not a string")]);
    let calls = 0;
    await expect(state.c.writeWithRetry(() => ++calls, { attempts: 2 })).rejects.toMatchObject(
      failure("StateValidationError"),
    );
    expect(calls).toBe(2);
  });
});

describe("values", () => {
  test("any JSON comes back as it went in, from the file and from history", async () => {
    const { state } = await fleetWith({ whole: owned("w.json"), keyed: owned("s.json", { key: "a/~" }) }).start();
    const odd = JSON.parse('{"__proto__": {"constructor": [-0.0, 1e300, "\\ud800", "é😀\\u2028", "\\\\"]}, "": 1}');
    const safe = (value) => !/[^.\d]\d{16,}/.test(` ${JSON.stringify(value)}`);
    const random = fc.sample(fc.jsonValue({ maxDepth: 3 }).filter(safe), { seed: 7, numRuns: 70 });
    const values = [{}, odd, null, ...random.map((value) => structuredClone(value))];
    for (const piece of [state.whole, state.keyed]) {
      for (const value of values) {
        await piece.write(value);
        expect(await piece.read()).toEqual(value);
      }
      for (const [index, value] of values.entries()) {
        await piece.rollback(index + 1);
        expect(await piece.read()).toEqual(value);
      }
    }
  });

  test("other keys keep their text, and the file keeps its mode", async () => {
    const others = '"2": 1.0,\n  "1": {"b": 0.10000000000000000001, "a": "}\\",", "0": 1E2}';
    const { start, text, path } = fleetWith({ n: shared("s.json", { key: "n" }) }, { "s.json": `{${others}}` });
    chmodSync(path("s.json"), 0o600);
    await (await start()).state.n.update(() => ({ deep: [1] }));
    expect(text("s.json")).toBe(`{\n  ${others},\n  "n": {\n    "deep": [\n      1\n    ]\n  }\n}\n`);
    if (process.platform !== "win32") expect(statSync(path("s.json")).mode & 0o777).toBe(0o600);
  });

  test("text and bytes are exact, large ones too", async () => {
    const { start, path } = fleetWith({
      text: owned("t.md", { format: "text" }),
      bytes: owned("b", { format: "binary" }),
    });
    const { state } = await start();
    for (const text of ["", "\uFEFFa\r\nb😀", "x".repeat(400_000)]) {
      await state.text.write(text);
      expect(await state.text.read()).toBe(text);
    }
    await state.bytes.write(Buffer.from([0xff, 0xfe, 0]));
    expect(await state.bytes.read()).toEqual(new Uint8Array([0xff, 0xfe, 0]));
    await expect(state.text.write("\ud800")).rejects.toMatchObject(failure("StateValidationError", "surrogate"));
    await expect(state.bytes.write("text")).rejects.toMatchObject(failure("StateValidationError", "Uint8Array"));
    expect(readdirSync(path(".fleet/tmp"))).toEqual([]);
  });

  test("a value past a limit is refused without waiting for the lock", async () => {
    const { state } = await fleetWith({ v: owned("v.json") }, { "v.json.lock": "" }).start();
    const deep = JSON.parse("[".repeat(129) + "]".repeat(129));
    await expect(state.v.write(deep)).rejects.toMatchObject(failure("StateValidationError", "128 levels"));
    await expect(state.v.write("é".repeat(9 << 20))).rejects.toMatchObject(failure("StateValidationError", "16 MiB"));
  });
});

describe("hand-saved files", () => {
  const pieces = { c: owned("s.json", { key: "c", schema: counter }) };
  const clean = '{\r\n  "c": { "n": 1 }\r\n}\r\n';

  test.each([
    ["a BOM and CRLF", `\uFEFF${clean}`],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
  ])("one with %s reads as a clean one, and replays", async (_name, content) => {
    const { state } = await fleetWith(pieces, { "s.json": content }).start();
    await state.c.update(({ n }) => ({ n: n + 1 }));
    await state.c.write({ n: 0 });
    await state.c.rollback(2);
    expect(await state.c.read()).toEqual({ n: 2 });
  });

  test.each([
    ["", "1:1: The file is empty"],
    ['{\n  "c": {"n": 1},\n}', "3:1: Expected a key"],
    ['{"c": {"n": 1', "1:14: The JSON ends"],
    ['{"c": {"n": 1}, "x": 1, "\\u0078": 2}', "1:25: The key"],
    ['{"id": 9007199254740993}', "1:8: This is an integer beyond"],
    ['{"id": 1000000000000000000000000}', "1:8: This is an integer beyond"],
    ['{"x": 1e400}', "1:7: This number is outside"],
    ['{"x": NaN}', "1:7: JSON has no NaN"],
    ["[1]", "1:1: It must hold an object"],
    ['{\n "c": {"n": "1"}}', "2:13: It does not fit the schema of c: n must be an integer"],
    [Buffer.from('{"x": "caf\xe9"}', "latin1"), "1:11: This is not UTF-8"],
    ["[".repeat(100_000), "1:130: The JSON is nested"],
  ])("a corrupt one is placed and left alone: case %#", async (content, message) => {
    const { start, text } = fleetWith(pieces, { "s.json": content });
    const { state } = await start();
    for (const call of [() => state.c.read(), () => state.c.write({ n: 2 }), () => state.c.update((c) => c)]) {
      await expect(call()).rejects.toMatchObject(failure("CorruptStateError", `s.json:${message}`));
    }
    expect(text("s.json")).toBe(content.toString());
  });

  test("a value that an older schema accepted is checked against the new one", async () => {
    const { start, manifest } = fleetWith(pieces);
    await (await start()).state.c.write({ n: 1 });
    manifest.pieces = fleetWith({ c: { ...pieces.c, schema: { required: ["m"] } } }).manifest.pieces;
    await expect((await start()).state.c.read()).rejects.toMatchObject(failure("CorruptStateError", "m is required"));
  });
});

describe("collections and paths", () => {
  const pieces = { results: owned("out/{run}/r-{name}.json") };

  test("list gives the sorted members and nothing else", async () => {
    const { start, path } = fleetWith(pieces, { "out/default/other.txt": "" });
    const { results } = (await start()).state;
    for (const name of ["b", "é", "B", "{run}", "gone"]) await results.at(name).write(name);
    await results.at("gone").delete();
    mkdirSync(path("out/default/r-b.json.lock"));
    expect(await results.list()).toEqual(["B", "b", "{run}", "é"]);
    expect(existsSync(path("out/default/r-{run}.json"))).toBe(true);
  });

  test.each(["", "..", "../x", "a/b", "a\\b", ".hidden", "x.lock", "a\0", "x".repeat(300), 5])(
    "%j is no name or run",
    async (name) => {
      const { start, open } = fleetWith(pieces);
      const { results } = (await start()).state;
      expect(() => results.at(name)).toThrow("A name in results must");
      expect(() => open(name as string)).toThrow("A run's id must");
      await expect(open().startRun({ id: name })).rejects.toMatchObject(failure("UsageError"));
    },
  );

  test("a link is followed inside the root, and refused out of it", async () => {
    const outside = workspace();
    const { start, path, text } = fleetWith({ a: owned("in.json"), b: owned("dir/b.json"), c: owned("c.json") });
    const { state } = await start();
    symlinkSync("real.json", path("in.json"));
    symlinkSync(outside, path("dir"));
    symlinkSync(`${outside}/new.json`, path("c.json"));
    await state.a.write(1);
    expect(text("real.json")).toBe("1\n");
    for (const call of [() => state.b.write(1), () => state.b.read(), () => state.c.write(1)]) {
      await expect(call()).rejects.toMatchObject(failure("UsageError", "outside the root"));
    }
    expect(readdirSync(outside)).toEqual([]);
  });
});
