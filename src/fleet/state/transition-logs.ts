import { join } from "node:path";
import { readTail } from "../../log/read-events.js";
import { ForeignTasks } from "../coordination/foreign-tasks.js";
import { isLinesFile } from "../folder-names.js";
import type { FleetOutline } from "./outline.js";
import type { FileState } from "./snapshot.js";

const MAX_LOGS = 10;
const SAMPLE_BYTES = 64_000;
const REST_MS = 1000;

/** Finds the logs of a fleet from which a task board can be drawn, by a look at their ends as they grow. */
export class TransitionLogs {
  private readonly found = new Set<string>();
  private readonly sampled = new Map<string, { size: number; at: number }>();

  constructor(
    private readonly outline: FleetOutline,
    private readonly onFound: () => void,
  ) {}

  /** Those that are known by now. A fleet that has a board of its own needs none. */
  among(files: readonly FileState[]): string[] {
    if (this.outline.manifest?.sections?.tasks) return [];
    // A compressed log would have to be unpacked whole.
    const logs = files.filter(({ path }) => isLinesFile(path) && !/\.gz$/i.test(path)).slice(0, MAX_LOGS);
    for (const log of logs) if (!this.found.has(log.path)) void this.sample(log);
    return logs.map(({ path }) => path).filter((path) => this.found.has(path));
  }

  private async sample({ path, size }: FileState): Promise<void> {
    const last = this.sampled.get(path);
    if (last && (last.size === size || performance.now() - last.at < REST_MS)) return;
    this.sampled.set(path, { size, at: performance.now() });
    const fold = new ForeignTasks();
    const entries = await readTail(join(this.outline.root, path), { tailBytes: SAMPLE_BYTES }).catch(() => []);
    for (const entry of entries) fold.add(entry);
    if (!fold.hasTransitions) return;
    this.found.add(path);
    this.onFound();
  }
}
