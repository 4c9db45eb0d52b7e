import * as fs from "node:fs";
import { basename, join } from "node:path";
import { buildManifest } from "../../codegen/manifest.js";
import { type Fleet, fleetOfSpec } from "../fleet.js";
import { orNothing } from "../../base/or-nothing.js";
import { segmentsOf } from "../../log/find-logs.js";
import { ARCHIVE_FOLDER, BLOB_FOLDER, headPath } from "../../runtime/typescript/layout.js";
import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { Root } from "../../runtime/typescript/root-paths.js";
import { letOthersRun } from "../../runtime/typescript/turns.js";
import type { Spec } from "../../spec/definition.js";
import { type LoadedSpec, requireValid } from "../../spec/spec-file.js";
import { StoredFiles } from "../../history/replay/stored-files.js";
import type { Compaction } from "./compaction.js";
import { ExpiredBlobs } from "./expired-blobs.js";
import { beginsBefore, expiredIn } from "./expired-events.js";
import { blobsNamedIn, blobsNotNamedIn, filesNotNamedIn, type KeptPart } from "./kept-names.js";
import { compress, nextSegment, openForWriting, replaceStart, rotate } from "./segment-files.js";
import type { Snapshot } from "./snapshot.js";
import { withWorkbench, type Workbench } from "./workbench.js";
import { unloggedUse } from "./writers-at-work.js";

const DAY_MS = 86_400_000;
const MEGABYTE = 1e6;

export interface CompactOptions {
  /** Takes no lock and changes nothing. */
  dryRun?: boolean | undefined;
  /** The time from which `keepDays` counts back, in epoch ms. Give a dry run's, to delete no more than it showed. */
  now?: number | undefined;
}

/** Applies a spec's retention. docs/formats.md says why each step is safe to stop after. */
export async function compact(loaded: LoadedSpec, { dryRun = false, now }: CompactOptions = {}): Promise<Compaction> {
  const { retention } = requireValid(loaded).spec.events;
  const isSet = retention?.keepDays !== undefined || retention?.rotateAtMegabytes !== undefined;
  const fleet = fleetOfSpec(loaded);
  const blobs = { dropped: 0, bytes: 0, deferred: 0 };
  const nothing = { rotated: null, compressed: [], inUse: [], expired: null, blobs };
  const report: Compaction = { dryRun, retention: isSet ? retention : null, ...nothing };
  if (!isSet || !segmentsOf(fleet.logFile, fleet.root).some((path) => fs.existsSync(path))) return report;

  const root = new Root(fleet.root);
  const run = (bench?: Workbench): Promise<void> => new Compactor(fleet, loaded.spec, root, report, bench).run(now);
  await (dryRun ? run() : withWorkbench(root, run));
  return report;
}

interface Segment {
  /** Its plain name. */
  name: string;
  /** Where its events are now, which in a dry run may be the live log. */
  path: string;
}

/** A dry run goes through the same steps, with no workbench to change anything. */
class Compactor {
  private readonly log: string;
  private readonly archive: string;
  private readonly pieces: PieceManifest[];
  private readonly blobs: ExpiredBlobs;
  private readonly segments: Segment[];

  constructor(
    private readonly fleet: Fleet,
    private readonly spec: Spec,
    private readonly root: Root,
    private readonly report: Compaction,
    private readonly bench: Workbench | undefined,
  ) {
    const { pieces, events } = buildManifest(spec);
    this.pieces = pieces;
    this.log = root.locate(events.file);
    this.archive = root.locate(ARCHIVE_FOLDER);
    this.blobs = new ExpiredBlobs(root, bench);
    this.segments = segmentsOf(this.log, root.folder)
      .slice(0, -1)
      .map((path) => ({ name: basename(path).replace(/\.gz$/, ""), path: join(this.archive, basename(path)) }));
  }

  async run(now = Date.now()): Promise<void> {
    const { keepDays, rotateAtMegabytes = Infinity } = this.report.retention ?? {};
    const cutoff = keepDays === undefined ? undefined : now - keepDays * DAY_MS;
    await this.rotateIfDue(rotateAtMegabytes * MEGABYTE, cutoff);
    await this.compressAll();
    if (cutoff === undefined) return;
    const { kept, snapshotLines } = await this.expire(cutoff);
    await this.dropBlobs(kept, snapshotLines);
  }

  private async rotateIfDue(maxBytes: number, cutoff: number | undefined): Promise<void> {
    const bytes = fs.statSync(this.log, { throwIfNoEntry: false })?.size ?? 0;
    const isDue = bytes > maxBytes || (cutoff !== undefined && (await beginsBefore(this.log, cutoff, this.mapping)));
    if (!isDue) return;
    const path = nextSegment(this.log, this.archive, this.segments.at(-1)?.name);
    if (this.bench) rotate(this.bench, this.log, path);
    this.segments.push({ name: basename(path), path: this.bench ? path : this.log });
    this.report.rotated = { segment: basename(path), bytes };
  }

  private async compressAll(): Promise<void> {
    const plain = this.segments.filter(({ path }) => !path.endsWith(".gz"));
    const open = openForWriting(plain.map(({ path }) => path).filter((path) => path !== this.log));
    for (const segment of plain) {
      const isDone = !open.has(segment.path) && (!this.bench || (await compress(this.bench, segment.path)));
      if (!isDone) {
        this.report.inUse.push(segment.name);
        continue;
      }
      this.report.compressed.push(`${segment.name}.gz`);
      if (this.report.rotated?.segment === segment.name) this.report.rotated.segment += ".gz";
      if (this.bench) segment.path += ".gz";
    }
  }

  private async expire(cutoff: number): Promise<{ kept: KeptPart[]; snapshotLines: string[] }> {
    const { bench, segments } = this;
    const firstInUse = segments.findIndex(({ name }) => this.report.inUse.includes(name));
    const closed = segments.slice(0, firstInUse < 0 ? undefined : firstInUse).map(({ path }) => path);
    const expired = await expiredIn(closed, cutoff, this.mapping);
    const paths = [...new Set([...segments.map(({ path }) => path), this.log])].slice(expired?.segment);
    const kept = paths.map((path, index) => ({ path, offset: index === 0 ? (expired?.offset ?? 0) : 0 }));
    if (!expired) return { kept, snapshotLines: [] };

    const { snapshot } = expired;
    const [dropped, first] = [segments.slice(0, expired.segment), segments[expired.segment]!];
    const removedRuns = snapshot.files.filter((file) => this.isOfRemovedRun(file));
    for (const file of await filesNotNamedIn(kept, removedRuns)) snapshot.forget(file);
    await this.blobs.add([...expired.blobs, ...snapshot.hashes]);
    const snapshotLines = await this.linesOf(snapshot);
    this.report.expired = {
      before: new Date(cutoff).toISOString(),
      events: expired.events,
      droppedSegments: dropped.map(({ name }) => `${name}.gz`),
      snapshotSegment: `${first.name}.gz`,
      snapshotFiles: snapshot.files.length,
    };
    if (!bench) return { kept, snapshotLines };

    await replaceStart(bench, first.path, expired.offset, snapshotLines);
    // Newest first, so that whatever a kill leaves is a whole beginning.
    for (const { path } of dropped.reverse()) bench.remove(path);
    // Whoever follows the log watches only the live file.
    orNothing(() => fs.utimesSync(this.log, new Date(), new Date()));
    return { kept: paths.map((path) => ({ path, offset: 0 })), snapshotLines };
  }

  private linesOf(snapshot: Snapshot): Promise<string[]> {
    const stored = new StoredFiles(this.root.folder);
    return snapshot.lines({
      keepsValues: (file) =>
        !this.pieces.some((piece) => piece.history === "hashes" && matchTemplate(piece.file, file)),
      content: (file, hash) => stored.blob(hash) ?? stored.matching(file, hash),
      putBlob: async (hash, content) => {
        if (!stored.blob(hash)) await this.bench?.publish(join(this.root.locate(BLOB_FOLDER), hash), [content]);
        await letOthersRun();
      },
    });
  }

  private async dropBlobs(kept: readonly KeptPart[], snapshotLines: readonly string[]): Promise<void> {
    if (this.blobs.hashes.size === 0) return;
    const use = unloggedUse(this.fleet, this.bench?.now() ?? Date.now());
    const inSnapshot = new Set(snapshotLines.flatMap(blobsNamedIn));
    const others = [...this.blobs.hashes].filter((hash) => !inSnapshot.has(hash));
    this.report.blobs = await this.blobs.drop(await blobsNotNamedIn(kept, others), use);
  }

  /** Somebody has cleared away an old run's file and its head, so its last value need not be kept for ever. */
  private isOfRemovedRun(file: string): boolean {
    const path = join(this.root.folder, file);
    const isOfRun = this.pieces.some((piece) => matchTemplate(piece.file, file)?.run !== undefined);
    return isOfRun && !fs.existsSync(path) && !fs.existsSync(headPath(path));
  }

  private get mapping(): Spec["events"]["map"] {
    return this.spec.events.map;
  }
}
