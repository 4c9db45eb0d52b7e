import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { readAttachment } from "../../src/extension/log-panel/attachment.js";
import { excerptOf } from "../../src/extension/log-panel/excerpt.js";
import { pathKindOf } from "../../src/extension/log-panel/payload-paths.js";
import { rowAtLine } from "../../src/extension/log-panel/row-at-line.js";
import { LogReader } from "../../src/log/log-reader.js";
import { workspace } from "../support/workspace.js";
import { PROMPT, PROMPT_HASH, ticks } from "./sample-log.js";

test("only a file that is really in the root is a path that opens", () => {
  const folder = workspace({ "root/results/a.json": {}, "secret.txt": "" });
  const root = join(folder, "root");
  symlinkSync(join(folder, "secret.txt"), join(root, "link.txt"));
  const kinds = {
    "results/a.json": "file",
    [join(root, "results/a.json")]: "file",
    "../secret.txt": "outside",
    [join(folder, "secret.txt")]: "outside",
    "link.txt": "outside",
    results: null,
    "results/missing.json": null,
    "/v1/messages": null,
    "a\0b": null,
    ["x".repeat(1000)]: null,
  };
  expect(Object.fromEntries(Object.keys(kinds).map((text) => [text, pathKindOf(root, text)]))).toEqual(kinds);
});

test("an attachment gets an ending that suits it, and a missing one says where it should be", async () => {
  const [json, absent] = ["a".repeat(64), "b".repeat(64)];
  const root = workspace({
    [`.fleet/blobs/${PROMPT_HASH}`]: PROMPT,
    [`.fleet/blobs/${json}`]: { a: 1 },
    "state.json": {},
  });
  expect(await readAttachment(root, PROMPT_HASH, "prompt")).toEqual({
    name: "prompt.txt",
    content: Buffer.from(PROMPT),
  });
  expect((await readAttachment(root, json, "reply")).name).toBe("reply.json");
  await expect(readAttachment(root, absent, "reply")).rejects.toThrow(/reply are not in .*blobs/);
  await expect(readAttachment(root, "../../state.json", "reply")).rejects.toThrow(/are not in/);
});

test.each([1, 2500, 5000])("an excerpt round line %d has whole lines, and knows which is the row's", async (line) => {
  const file = join(workspace({ "a.jsonl": `\uFEFF${ticks(1, 5000)}` }), "a.jsonl");
  const offset = Buffer.byteLength(`\uFEFF${ticks(1, line - 1)}`);
  const { text, lines, linesBefore } = await excerptOf({ file, offset }, 100);
  expect(`${text}\n`).toBe(ticks(line - linesBefore, lines));
  expect(lines).toBeGreaterThan(500);
});

test("a line is found in a log and in its archived segments, also inside a record that spans lines", async () => {
  const root = workspace({
    ".fleet/archive/events-1.jsonl.gz": gzipSync(ticks(1, 30)),
    "events.jsonl": `${ticks(31, 3)}{\n  "n": 34\n}\n${ticks(35, 3)}`,
  });
  const [segment, log] = [join(root, ".fleet/archive/events-1.jsonl.gz"), join(root, "events.jsonl")];
  const reader = new LogReader({ paths: [log], root });
  onTestFinished(() => reader.dispose());
  const summaryAt = async (file: string, line: number) => {
    await reader.settled();
    const row = await rowAtLine(reader, file, line);
    return row && (await reader.detail(row))?.summary;
  };

  expect([await summaryAt(segment, 2), await summaryAt(log, 2), await summaryAt(log, 5)]).toEqual([
    "n=2",
    "n=32",
    "n=34",
  ]);
  await reader.setQuery("-payload.n:32");
  expect([await summaryAt(log, 2), await summaryAt(log, 3)]).toEqual([null, "n=33"]);
});
