import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, vi } from "vitest";
import { segmentsOf } from "../../src/log/find-logs.js";
import { fleetWith, owned, shared } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";

const DAY_MS = 86_400_000;

export const STATE = {
  count: shared("state.json", { key: "count", initial: 0 }),
  plan: owned("state.json", { key: "plan" }),
  draft: owned("draft.md", { format: "text" }),
  secret: owned("secret.json", { history: "hashes" }),
  verdict: owned("verdict.json", { lifetime: "run", initial: "none" }),
  result: owned("runs/{run}/result.json"),
  lines: { file: "lines.jsonl", writers: ["*"], concurrency: "append-only" },
};

export function retainedFleet(retention: object | undefined = { keepDays: 7 }, rest: object = {}) {
  const fleet = fleetWith(STATE, {}, { events: { retention }, ...rest });
  const { root } = fleet;

  /** Does work with the clock set back, as a run of its own. */
  async function daysAgo(days: number, work: (me: any) => Promise<unknown>) {
    const then = new Date(Date.now() - days * DAY_MS);
    const before = blobsIn(root);
    vi.useFakeTimers({ now: then, toFake: ["Date"], shouldAdvanceTime: true });
    try {
      const handle = fleet.open();
      await handle.startRun({ id: `day-${days}` });
      await handle.agent("a").run(work);
    } finally {
      vi.useRealTimers();
    }
    for (const blob of blobsIn(root).filter((each) => !before.includes(each))) {
      utimesSync(join(root, ".fleet/blobs", blob), then, then);
    }
  }

  /** A run that touches every kind of piece. */
  const runOf = (days: number) =>
    daysAgo(days, async (me) => {
      await me.state.plan.write({ day: days }, { status: "partial", note: `note ${days}` });
      for (let turn = 0; turn < 3; turn++) await me.state.count.update((count) => count + 1);
      await me.state.draft.write(`draft ${days}`);
      await me.state.secret.write(`SECRET ${days}`);
      await me.state.verdict.write(`verdict ${days}`);
      await me.state.result.write(days);
      await me.state.lines.append(days);
      await me.events.emit("asked", {}, { attach: { prompt: `prompt ${days}`, system: "the same prompt" } });
    });

  return { ...fleet, daysAgo, runOf, cli: (...args: string[]) => json(root, ...args) };
}

export function json(root: string, ...args: string[]) {
  const { status, stdout, stderr } = fleetstate(root, [...args, "--json"]);
  expect(status, `${args}: ${stdout}${stderr}`).toBe(0);
  return JSON.parse(stdout);
}

export function namesIn(root: string, folder: string): string[] {
  return existsSync(join(root, folder)) ? readdirSync(join(root, folder)).sort() : [];
}

export const blobsIn = (root: string) => namesIn(root, ".fleet/blobs");
export const blobTexts = (root: string) =>
  blobsIn(root).map((name) => readFileSync(join(root, ".fleet/blobs", name), "utf8"));

/** The events of all segments and the log, in order, repeats included. */
export function allEvents(root: string): any[] {
  return segmentsOf(join(root, "events.jsonl"), root)
    .filter(existsSync)
    .map((path) => (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString())
    .flatMap((text) => text.split("\n").filter(Boolean))
    .map((line) => JSON.parse(line));
}

/** The blobs that events name and the store lacks. */
export function lostBlobs(root: string): string[] {
  const holders = allEvents(root).flatMap(({ payload, attachments = {} }) => [payload, ...Object.values(attachments)]);
  const stored = new Set(blobsIn(root));
  return holders.map(({ blob }) => blob).filter((blob) => blob && !stored.has(blob));
}

export function everyFile(root: string): Record<string, string> {
  const files = readdirSync(root, { recursive: true, withFileTypes: true });
  const paths = files.map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const);
  return Object.fromEntries(paths.map(([path, isFile]) => [path, isFile ? readFileSync(path, "latin1") : "folder"]));
}
