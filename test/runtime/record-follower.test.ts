import { appendFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FileStore } from "../../src/runtime/typescript/file-store.js";
import { PieceType } from "../../src/runtime/typescript/piece-type.js";
import { RecordFollower } from "../../src/runtime/typescript/record-follower.js";
import { fleetWith, shared } from "./open-fleet.js";

function following(text: string | Buffer) {
  const notes = shared("notes.jsonl", { concurrency: "append-only", schema: { type: "array" } });
  const { root, manifest, path } = fleetWith({ notes });
  const store = new FileStore(root, "events.jsonl", manifest.locks);
  const file = path("notes.jsonl");
  writeFileSync(file, text);
  const type = new PieceType(manifest.pieces[0]!, manifest);
  return { file, follower: new RecordFollower(store, { path: "notes.jsonl", type }) };
}

const grown = (...records) => ({ reset: false, records });
const afresh = (...records) => ({ reset: true, records });

test("gives each record once, however the writes are cut", () => {
  const { file, follower } = following("");
  const records = [...Buffer.from('\uFEFF["é"]\r\n\n[2\n[3]\n[4]')].flatMap((byte) => {
    appendFileSync(file, Buffer.of(byte));
    const next = follower.next();
    expect(next.reset).toBe(false);
    return next.records;
  });
  expect(records).toEqual([["é"], [3], [4]]);
});

test("takes back a last record when another is glued to it", () => {
  const { file, follower } = following("[1]\n[2]");
  expect(follower.next()).toEqual(grown([1], [2]));
  appendFileSync(file, "[3]\n[3]\n");
  expect(follower.next()).toEqual(afresh([1], [3]));
});

test("starts over when the file is cut, rewritten, edited in place, replaced or removed", () => {
  const padding = `["${"x".repeat(500)}"]\n`;
  const { file, follower } = following("[1]\n[2]\n");
  follower.next();
  writeFileSync(file, "[1]\n");
  expect(follower.next()).toEqual(afresh([1]));
  writeFileSync(file, `[3]\n${padding}`);
  expect(follower.next()).toMatchObject(afresh([3], expect.anything()));
  writeFileSync(file, `[4]\n${padding}`);
  utimesSync(file, 1, 1);
  expect(follower.next()).toMatchObject(afresh([4], expect.anything()));
  writeFileSync(`${file}.new`, `[5]\n${padding}[6]\n`);
  renameSync(`${file}.new`, file);
  expect(follower.next()).toMatchObject(afresh([5], expect.anything(), [6]));
  rmSync(file);
  expect([follower.next(), follower.next()]).toEqual([afresh(), grown()]);
});

test("names the line of a record that does not fit, and goes on once it is mended", () => {
  const { file, follower } = following("[1]\n\n");
  follower.next();
  appendFileSync(file, "[2]\n3\n");
  expect(() => follower.next()).toThrow("notes.jsonl:4:1");
  writeFileSync(file, "[1]\n\n[2]\n[3]\n");
  expect(follower.next()).toEqual(grown([2], [3]));
});

test("can begin near the end, but reads UTF-16 whole", () => {
  const { file, follower } = following("[1]\n[2]\n[3]\n");
  expect(follower.last(7)).toEqual({ records: [[3]], isWhole: false });
  expect(follower.last(8)).toEqual({ records: [[2], [3]], isWhole: false });
  appendFileSync(file, "[4]\n");
  expect(follower.next()).toEqual(grown([4]));
  writeFileSync(file, Buffer.from("\uFEFF[1]\r\n[2]\r\n", "utf16le"));
  expect(follower.last(8)).toEqual({ records: [[1], [2]], isWhole: true });
  expect(follower.next()).toEqual(grown());
});
