import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "../../base/or-nothing.js";
import { stampOf } from "../../log/file-change.js";
import { headPath } from "../../runtime/typescript/layout.js";
import { isStateFile } from "../folder-names.js";
import { OUTSIDE_EDIT, readHeadWrites } from "./head-writes.js";
import { readJsonContent } from "./json-content.js";
import type { ListedFile } from "./listing.js";
import type { FleetOutline } from "./outline.js";
import type { Scope } from "./scope.js";
import type { FileState } from "./snapshot.js";

/** Beside the state files, this many small JSON files are read at once. The others are read when they are opened. */
const READ_UNASKED = 500;
const SMALL_BYTES = 100_000;

/** What one pass over the files knows. */
export interface Pass {
  now: number;
  scope: Scope;
  run?: string;
  /** Whether a file was reported as changed. Undefined makes the pass look at every file. */
  isTouched?: (path: string) => boolean;
  /** The files that a commit is under way on. */
  committing: ReadonlySet<string>;
}

interface Known {
  state: FileState;
  stamp: string;
  headStamp: string;
  /** It was read between the two renames of a commit, so its head is yet to come. */
  midCommit: boolean;
}

/** The states of a fleet's files, of which it reads again only those that have changed. */
export class FileStates {
  private known = new Map<string, Known>();
  private readonly opened = new Set<string>();
  private contentsRead = 0;
  private firstPass?: number;

  constructor(private readonly outline: FleetOutline) {}

  /** From the next pass on, this file's values are read. */
  open(path: string): void {
    this.opened.add(path);
  }

  update(files: readonly ListedFile[], pass: Pass): FileState[] {
    const known = new Map<string, Known>();
    let contents = 0;
    for (const file of files) {
      const current = this.current(file, pass);
      if (current) known.set(file.path, current);
      if (current?.state.content) contents++;
    }
    this.known = known;
    this.contentsRead = contents;
    this.firstPass ??= pass.now;
    return Array.from(known.values(), ({ state }) => state);
  }

  private current(file: ListedFile, pass: Pass): Known | undefined {
    const last = this.known.get(file.path);
    const isAsked = last !== undefined && !last.state.content && this.opened.has(file.path);
    // Two writes within one tick of the file system's clock leave the same stamp, so a report overrules it.
    const mustRead = !last || last.midCommit || isAsked || pass.isTouched?.(file.target) === true;
    if (!mustRead && pass.isTouched) return last;

    const path = join(this.outline.root, file.target);
    const stats = statsOf(path);
    if (!stats?.isFile()) return undefined;
    const headStats = file.hasHead ? statsOf(headPath(path)) : undefined;
    const stamps = { stamp: stampOf(stats), headStamp: headStats ? stampOf(headStats) : "" };
    if (!mustRead && last.stamp === stamps.stamp && last.headStamp === stamps.headStamp) return last;

    const state = this.stateOf(file.path, stats, last, pass);
    if (state.isJson && this.readsValues(state, last)) {
      state.content = readJsonContent(path, stats.size, last?.state.content, pass.now);
    }
    const writes = headStats?.isFile() ? readHeadWrites(path, stats, headStats) : undefined;
    const midCommit = writes === OUTSIDE_EDIT && pass.committing.has(file.target);
    if (midCommit) return { ...stamps, midCommit, state: { ...state, ...authorshipOf(last?.state ?? state) } };
    const pieces = state.pieces.map((held) => ({ ...held, write: writes?.pieces.get(held.piece) }));
    return { ...stamps, midCommit, state: { ...state, pieces, write: writes?.file } };
  }

  private stateOf(path: string, stats: Stats, last: Known | undefined, { scope, run, now }: Pass): FileState {
    const pieces = scope.piecesOf(path, run);
    const piece = this.outline.pieces.find(({ name }) => name === pieces[0]?.piece);
    const isJson = piece ? piece.format === "json" && piece.concurrency !== "append-only" : /\.json$/i.test(path);
    const isNew = !last && this.firstPass !== undefined && stats.ctimeMs > this.firstPass + 1;
    const isChanged = last !== undefined && (last.state.modified !== stats.mtimeMs || last.state.size !== stats.size);
    const change = isNew || isChanged ? { at: now, added: isNew } : last?.state.change;
    return { path, size: stats.size, modified: stats.mtimeMs, change, pieces, isJson };
  }

  private readsValues({ path, size }: FileState, last: Known | undefined): boolean {
    if (last?.state.content || this.opened.has(path)) return true;
    const isCentral = this.outline.pieces.some(({ template }) => template === path);
    if (isCentral || (!path.includes("/") && isStateFile(path))) return true;
    return size <= SMALL_BYTES && this.contentsRead++ < READ_UNASKED;
  }
}

function authorshipOf({ pieces, write }: FileState): Pick<FileState, "pieces" | "write"> {
  return { pieces, write };
}

function statsOf(path: string): Stats | undefined {
  return orNothing(() => statSync(path, { throwIfNoEntry: false }));
}
