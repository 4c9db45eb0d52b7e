// What it costs to rebuild one revision, among 1,000 and among 100,000.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package-path.js";
import { type Subject, subjectOfFleet } from "../src/fleet/diagnosis/subject.js";
import { fleetOfSpec } from "../src/fleet/fleet.js";
import { withPast } from "../src/fleet/past/open-past.js";
import type { Point } from "../src/fleet/past/point.js";
import { targetOf } from "../src/fleet/past/target.js";
import { valueAt } from "../src/fleet/past/value-at.js";
import { buildManifest } from "../src/codegen/manifest.js";
import { contentHash } from "../src/runtime/typescript/content-hash.js";
import { FileStore } from "../src/runtime/typescript/file-store.js";
import type { Head } from "../src/runtime/typescript/head.js";
import { revisionAt } from "../src/runtime/typescript/history.js";
import { makePatch } from "../src/runtime/typescript/json-patch.js";
import { BLOB_FOLDER } from "../src/runtime/typescript/layout.js";
import { PieceType } from "../src/runtime/typescript/piece-type.js";
import { changeRevision } from "../src/runtime/typescript/revision.js";
import type { StateFile } from "../src/runtime/typescript/store.js";
import { loadSpec } from "../src/spec/spec-file.js";
import { median, printTable, timed, verdict } from "./report.js";

const SIZES = [1000, 100_000];
const EPOCH = Date.UTC(2026, 2, 1);
const SPEC = {
  specVersion: 1,
  name: "seek",
  agents: { worker: {} },
  state: { board: { file: "state.json", key: "board", writers: ["worker"], concurrency: "locked" } },
};

interface Logged {
  size: number;
  subject: Subject;
  store: FileStore;
  file: StateFile;
}

const stateAt = (rev: number) => ({
  board: { rev, tasks: Array.from({ length: 20 }, (_, id) => ({ id, done: Math.floor((rev + id) / 20) })) },
});

/** The events are the runtime's own, a second apart, without the commits that would take minutes. */
function logRevisions(root: string, size: number): Logged {
  mkdirSync(join(root, BLOB_FOLDER), { recursive: true });
  writeFileSync(join(root, "state-spec.json"), JSON.stringify(SPEC));
  const loaded = loadSpec(join(root, "state-spec.json"));
  const manifest = buildManifest(loaded.spec);
  const file = new PieceType(manifest.pieces[0]!, manifest).fileOf("default", undefined);
  const author = { agent: "worker", run: "default", invocation: null };
  const lines: string[] = [];
  let head: Head = { rev: 0, hash: null, pieces: {} };
  for (let rev = 1; rev <= size; rev++) {
    const content = Buffer.from(`${JSON.stringify(stateAt(rev), null, 2)}\n`);
    const patch = () => makePatch(stateAt(rev - 1), stateAt(rev));
    const hash = contentHash(content);
    const made = changeRevision(
      file,
      head,
      { piece: "board", op: "update", content, status: "complete", patch },
      hash,
      author,
    );
    if (made.needsBlob) writeFileSync(join(root, BLOB_FOLDER, hash), content);
    lines.push(made.eventLine.replace(/\d{4}-[^"]+/, new Date(EPOCH + rev * 1000).toISOString()));
    head = made.head;
  }
  writeFileSync(join(root, "events.jsonl"), `${lines.join("\n")}\n`);
  return {
    size,
    subject: subjectOfFleet(fleetOfSpec(loaded)),
    store: new FileStore(root, "events.jsonl", manifest.locks),
    file,
  };
}

/** Opens the log and its index, as each command and each hover does. */
function seek({ subject }: Logged, point: Point): Promise<string> {
  return withPast(subject, (past) => String(valueAt(past, targetOf(past, { target: "board" }), point).bytes));
}

const WAYS: {
  name: string;
  rounds: number;
  hasTarget: boolean;
  read: (log: Logged, rev: number) => Promise<string> | string;
}[] = [
  { name: "By revision", rounds: 500, hasTarget: true, read: (log, rev) => seek(log, { kind: "revision", rev }) },
  {
    name: "By time",
    rounds: 500,
    hasTarget: true,
    read: (log, rev) => seek(log, { kind: "time", time: EPOCH + rev * 1000 + 500 }),
  },
  {
    name: "`fleetstate state --at`",
    rounds: 7,
    hasTarget: true,
    read: ({ subject }, rev) =>
      String(
        spawnSync(process.execPath, [packagePath("dist", "cli.js"), "state", "board", "--at", `${rev}`], {
          cwd: subject.outline.root,
        }).stdout,
      ),
  },
  {
    name: "No index: the accessors' scan",
    rounds: 3,
    hasTarget: false,
    read: async ({ store, file }, rev) => String((await revisionAt(store, file, "board", rev)).content),
  },
];

const folder = mkdtempSync(join(tmpdir(), "fleetstate-seek-"));
process.env.FLEETSTATE_CACHE_DIR = join(folder, "cache");
try {
  const logs = SIZES.map((size) => logRevisions(join(folder, String(size)), size));
  const first: number[] = [];
  for (const log of logs) first.push(await timed(() => seek(log, { kind: "revision", rev: 1 })));

  const rows: (string | number)[][] = [];
  for (const { name, rounds, hasTarget, read } of WAYS) {
    const samples = logs.map((): number[] => []);
    // The two sizes take turns, so that other load on the machine weighs on both.
    for (let round = 0; round < rounds; round++) {
      for (const [index, log] of logs.entries()) {
        const rev = 1 + Math.floor(Math.random() * log.size);
        let text = "";
        samples[index]!.push(await timed(async () => (text = await read(log, rev))));
        if (!text.includes(`"rev":${rev},`) && !text.includes(`"rev": ${rev},`))
          throw new Error(`${name} missed revision ${rev}.`);
      }
    }
    const [few = NaN, many = NaN] = samples.map(median);
    rows.push([name, few, many, many / few, hasTarget ? verdict(many <= 2 * few) : ""]);
  }
  rows.push(["The first seek, which builds the index", ...first, first[1]! / first[0]!, ""]);
  printTable("Seek to a random revision, median ms", ["", "1,000", "100,000", "Ratio", "At most 2"], rows);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
