import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeText } from "../../base/decode-text.js";
import { Refusal } from "../../base/refusal.js";
import { fileAtMoment } from "../../history/replay/file-at.js";
import { FileHistory, UNWRITTEN } from "../../history/replay/file-history.js";
import type { Revision } from "../../history/replay/logged-event.js";
import { RecordHistory } from "../../history/replay/record-history.js";
import { instantText, orUnknown, UnknownHistory } from "../../history/replay/unknown-history.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { type Author, eventLine, OPERATOR_AGENT } from "../../runtime/typescript/event.js";
import { FileStore } from "../../runtime/typescript/file-store.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { editedText } from "../../spec/edits/spec-edit.js";
import { SPEC_FILE_NAME } from "../../spec/spec-file.js";
import { manifestOf, typeOf } from "./commit-rollback.js";
import { momentOf, type RunMoment } from "./moment.js";
import type { Point } from "./point.js";
import { allFiles, type Past, runOf, type Target, targetsIn } from "./target.js";

export interface ForkRequest {
  /** Absolute. It must be new or empty. */
  folder: string;
  at: Point;
  run?: string;
  /** Go on without the files whose history is missing or damaged. */
  skipUnknown?: boolean;
}

export interface Fork {
  folder: string;
  run: string;
  /** Epoch ms of the point. */
  time?: number;
  files: string[];
  /** What is left out or may differ from what was, with the reason. */
  caveats: string[];
}

/** Some files cannot be rebuilt. `skipUnknown` would go on without them. */
export class IncompleteFork extends Refusal {
  override name = "IncompleteFork";
}

interface Copy {
  file: string;
  pieces: Target[];
  bytes: Buffer;
  /** Each piece's last write, which has its status. */
  writes: (Revision | undefined)[];
}

/** Makes a new state folder that holds one run's state as it was. The source is only read. */
export async function forkFleet(past: Past, request: ForkRequest): Promise<Fork> {
  const { folder } = request;
  const manifest = manifestOf(past);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new Refusal(`${folder} is not empty. A fork goes into a new or empty folder.`);
  }
  const moment = momentOf(past, request.at, request.run);
  const run = request.run ?? moment.run ?? runOf(past);
  const { copies, caveats, unknown } = gather(past, manifest, moment, run);
  if (unknown.length > 0 && !request.skipUnknown) {
    throw new IncompleteFork(
      ["History cannot give all state at that point, so no fork was made.", ...unknown].join("\n"),
    );
  }

  // It is built beside its place, so that a fork that fails or is killed is never taken for a whole one.
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(join(dirname(folder), `.${basename(folder)}-`));
  try {
    const draft = join(scratch, "fork");
    mkdirSync(draft);
    await fill(draft, manifest, run, copies);
    writeFileSync(join(draft, SPEC_FILE_NAME), specText(past, moment, run));
    if (existsSync(folder)) for (const name of readdirSync(draft)) renameSync(join(draft, name), join(folder, name));
    else renameSync(draft, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  const leftOut = unknown.map((reason) => `Left out: ${reason}`);
  return { folder, run, time: moment.time, files: copies.map(({ file }) => file), caveats: [...caveats, ...leftOut] };
}

function gather(
  past: Past,
  manifest: Manifest,
  moment: RunMoment,
  run: string,
): { copies: Copy[]; caveats: string[]; unknown: string[] } {
  const found = { copies: [] as Copy[], caveats: [] as string[], unknown: [] as string[] };
  for (const file of allFiles(past)) {
    const pieces = targetsIn(past, file, run).filter((target) => (target.run ?? run) === run);
    const spec = manifest.pieces.find(({ name }) => name === pieces[0]?.piece?.name);
    if (!spec) continue;
    const then = orUnknown(() => fileThen(past, file, pieces, moment));
    if (!(then instanceof UnknownHistory)) {
      if (then.bytes) found.copies.push({ file, pieces, bytes: then.bytes, writes: then.writes });
      found.caveats.push(...then.caveats);
    } else if (spec.history === "hashes") {
      found.caveats.push(`Left out: ${file} has changed since, and its history keeps only hashes.`);
    } else {
      const input = spec.concurrency === "read-only" ? past.history.stored.content(file) : null;
      if (!input) found.unknown.push(then.message);
      else {
        found.copies.push({ file, pieces, bytes: input, writes: [] });
        found.caveats.push(`The read-only ${file} is copied as it is now: history does not tell what it was.`);
      }
    }
  }
  return found;
}

function fileThen(
  { history }: Past,
  file: string,
  pieces: Target[],
  moment: RunMoment,
): Pick<Copy, "writes"> & { bytes: Buffer | null; caveats: string[] } {
  if (pieces[0]?.format === "records") {
    const lines = new RecordHistory(history, file).at(moment).map(({ text }) => text);
    return { bytes: lines.length > 0 ? Buffer.from(lines.join("\n")) : null, writes: [], caveats: [] };
  }
  const revisions = new FileHistory(history, file);
  const { bytes, position, caveats } = fileAtMoment(revisions, moment);
  const written = pieces.map(({ piece }) => revisions.lastWriteOf(piece!.name, position));
  return { bytes, caveats, writes: written.map((at) => (at === UNWRITTEN ? undefined : revisions.revision(at))) };
}

/** Commits each file whole, so that keys which the spec does not know come along, and with each piece's status. */
async function fill(root: string, manifest: Manifest, run: string, copies: Copy[]): Promise<void> {
  // Nobody else can have this folder yet, so there is no foreign lock to honour.
  const store = new FileStore(root, manifest.events.file, { ...manifest.locks, foreign: undefined });
  const author: Author = { agent: OPERATOR_AGENT, run, invocation: null };
  store.setCurrentRun(run);
  for (const { file, pieces, bytes, writes } of copies) {
    for (const [index, { piece: outline, name, format }] of pieces.entries()) {
      const piece = outline!.name;
      if (format === "records") {
        for (const line of bytes.toString().split("\n")) {
          const record = { offset: store.append(file, line), bytes: Buffer.byteLength(line), hash: contentHash(line) };
          store.log(eventLine(author, "state_appended", { piece, file, ...record }));
        }
        continue;
      }
      const type = typeOf(manifest, piece);
      const stateFile = type.fileOf(run, name);
      const { status = null, note, run: writtenIn = run, op } = writes[index] ?? {};
      if (index > 0 && !stateFile.piecesIn(bytes).includes(piece)) continue;
      // What an earlier run left is still to be reset, as it was then.
      const by = type.isReset && op !== "external" ? { ...author, run: writtenIn } : author;
      await store.commit(stateFile, by, () => ({ piece, op: "write", content: bytes, status, note }));
    }
  }
}

/** The fork's own spec lets the tree and the command line work in it. The accessors stay where they are. */
function specText({ outline }: Past, { time }: RunMoment, run: string): string {
  const text = editedText(decodeText(readFileSync(outline.spec!.file)), [
    { op: "set", path: ["root"], value: "." },
    { op: "set", path: ["name"], value: `${outline.name}-fork` },
    { op: "remove", path: ["generate"] },
  ]);
  return `// Forked from run ${JSON.stringify(run)} of ${JSON.stringify(outline.root)}, as it was at ${instantText(time)}.\n${text}`;
}
