// What following a large fleet costs, beside the least that any reader of the same files must do.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fleetOfFolder } from "../src/fleet/fleet.js";
import { rowsUnder } from "../src/fleet/rows/fleet-rows.js";
import type { Address } from "../src/fleet/rows/row.js";
import { LogDigest } from "../src/fleet/state/log-digest.js";
import { outlineOf } from "../src/fleet/state/outline.js";
import { SnapshotReader } from "../src/fleet/state/snapshot-reader.js";
import { median, printTable, timed } from "./report.js";

const FILES = 50_000;
const ITEMS = 100_000;
const ROUNDS = 3;

interface Job {
  name: string;
  fill: (root: string) => void;
  /** Changes one thing, and gives its path. */
  change: (root: string, round: number) => string;
  shown: Address;
  peer: [name: string, work: (root: string) => unknown];
}

function writeState(root: string, changed: number): string {
  const tasks = Array.from({ length: ITEMS }, (_, id) => ({ id, status: id === changed ? "done" : "pending" }));
  writeFileSync(join(root, "state.json"), JSON.stringify({ tasks }, null, 2));
  return "state.json";
}

function writeResult(root: string, index: number): string {
  writeFileSync(join(root, "results", `${index}.md`), String(Date.now()));
  return `results/${index}.md`;
}

const JOBS: Job[] = [
  {
    name: "50,000 results",
    fill(root) {
      mkdirSync(join(root, "results"));
      for (let index = 0; index < FILES; index++) writeResult(root, index);
    },
    change: writeResult,
    shown: { kind: "folder", path: "results" },
    peer: [
      "readdir + stat",
      (root) => readdirSync(join(root, "results")).map((name) => statSync(join(root, "results", name))),
    ],
  },
  {
    name: "100,000 tasks in state.json",
    fill: (root) => writeState(root, -1),
    change: writeState,
    shown: { kind: "value", path: "state.json", keys: ["tasks"] },
    peer: ["read + JSON.parse", (root): unknown => JSON.parse(readFileSync(join(root, "state.json"), "utf8"))],
  },
];

async function measure({ name, fill, change, shown, peer: [peerName, peerWork] }: Job): Promise<(string | number)[]> {
  const root = mkdtempSync(join(tmpdir(), "fleetstate-bench-"));
  const outline = outlineOf(fleetOfFolder(root));
  const log = new LogDigest(outline, () => {});
  try {
    fill(root);
    const reader = new SnapshotReader(outline, log);
    const draw = (touched?: Set<string>): unknown =>
      rowsUnder({ outline, snapshot: reader.read(touched), now: Date.now(), markMs: 1000 }, shown);
    const first = await timed(() => draw());
    const updates: number[] = [];
    const peers: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const touched = new Set([change(root, round)]);
      updates.push(await timed(() => draw(touched)));
      peers.push(await timed(() => peerWork(root)));
    }
    return [name, first, median(updates), peerName, median(peers), median(updates) / median(peers)];
  } finally {
    log.dispose();
    rmSync(root, { recursive: true });
  }
}

const rows: (string | number)[][] = [];
for (const job of JOBS) rows.push(await measure(job));
printTable(
  "From the disk to the tree's rows, in the worker",
  ["Fleet", "First (ms)", "After a change (ms)", "Peer", "Peer (ms)", "Change ÷ peer"],
  rows,
);
