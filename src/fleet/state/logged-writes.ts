import { basename, isAbsolute, posix } from "node:path";
import { isInside } from "../../base/real-path.js";
import { accessOf } from "../../log/meaning.js";
import type { LogEvent } from "../../log/read-events.js";
import { EXTERNAL_AGENT } from "../../runtime/typescript/event.js";
import { isLockPath } from "../locks/lock-names.js";
import { MAX_FILES } from "./listing.js";
import { type FleetOutline, pathInRoot } from "./outline.js";
import type { FileState, Write } from "./snapshot.js";

/** A write and the event that tells of it lie no further apart than this. */
const SAME_WRITE_MS = 5000;
/** How many logged files are looked for outside the folders that are shown in any case. */
const MAX_SOUGHT = 500;

interface LoggedWrite {
  write: Write;
  time: number | undefined;
  /** When its event was read. */
  read: number;
}

/** Who last wrote each file and with what status, going by the log. It speaks for the files that have no head. */
export class LoggedWrites {
  private readonly byName = new Map<string, LoggedWrite>();
  private readonly logFolder: string;

  constructor(private readonly outline: FleetOutline) {
    this.logFolder = posix.dirname(pathInRoot(outline.root, outline.logFile));
  }

  add(event: LogEvent): void {
    const access = accessOf(event);
    if (access?.kind !== "write") return;
    const { file, rev: revision, status, note } = access;
    const { root } = this.outline;
    const name = isAbsolute(file) && isInside(root, file) ? pathInRoot(root, file) : posix.normalize(file);
    const write = {
      agent: event.agent ?? "(unnamed agent)",
      run: event.run,
      revision,
      partial: status === "partial",
      note,
    };
    // The latest goes last, so that it wins where two names lead to one file.
    this.byName.delete(name);
    if (this.byName.size < MAX_FILES) this.byName.set(name, { write, time: event.time, read: Date.now() });
  }

  /** The paths under the root that were written last. */
  paths(): string[] {
    const names = [...this.byName.keys()].slice(-MAX_SOUGHT);
    return names.filter((name) => !/^(\.|\/)|\/\./.test(name) && !isLockPath(name));
  }

  credit(files: FileState[]): FileState[] {
    if (this.byName.size === 0) return files;
    const paths = new Set(files.map(({ path }) => path));
    const writes = new Map<string | undefined, LoggedWrite>();
    for (const [name, logged] of this.byName) writes.set(this.pathOf(name, paths), logged);
    return files.map((file) => {
      const logged = writes.get(file.path);
      return logged && describes(logged, file) ? { ...file, write: logged.write } : file;
    });
  }

  /** Logs name a file from the root, from their own folder, from the results, or from wherever the agent ran. */
  private pathOf(name: string, paths: ReadonlySet<string>): string | undefined {
    if (this.logFolder === "." && paths.has(name)) return name;
    const tails = Array.from(name.matchAll(/\//g), ({ index }) => name.slice(index + 1));
    // A bare file name is too little to go by, unless the root's own name comes before it.
    const rootName = basename(this.outline.root);
    const fromAbove = tails.filter((tail) => tail.includes("/") || `/${name}`.endsWith(`/${rootName}/${tail}`));
    return [posix.join(this.logFolder, name), name, `results/${name}`, ...fromAbove].find((path) => paths.has(path));
  }
}

function describes({ write: logged, time = 0, read }: LoggedWrite, { write, change, modified }: FileState): boolean {
  // The head knows every commit. It does not know who wrote around it, as an agent that has no accessors yet does.
  const isOutside = write?.agent === EXTERNAL_AGENT && logged.revision === undefined;
  if (write) return isOutside && Math.abs(time - modified) < SAME_WRITE_MS;
  // An mtime alone proves nothing, since copying a folder sets it. A change that was seen does.
  return change === undefined || modified < read + SAME_WRITE_MS;
}
