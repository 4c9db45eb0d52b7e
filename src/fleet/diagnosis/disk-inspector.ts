import { readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { isReallyInside } from "../../base/real-path.js";
import { buildManifest } from "../../codegen/manifest.js";
import type { Ledger } from "../../history/checks/ledger/ledger.js";
import type { FileFault, Present } from "../../history/checks/present.js";
import { orNothing } from "../../base/or-nothing.js";
import { stampOf } from "../../log/file-change.js";
import { headPath } from "../../runtime/typescript/layout.js";
import { MAX_FILE_BYTES } from "../../runtime/typescript/limits.js";
import { compileSchema } from "../../runtime/typescript/schema-validator.js";
import { type ListedFile, listFleet } from "../state/listing.js";
import { wholeScope } from "./implied-pieces.js";
import { RecordFaults } from "./record-faults.js";
import { staleLocks } from "./stale-locks.js";
import type { Subject } from "./subject.js";
import { unloggedRecords } from "./unlogged-records.js";
import { type CheckedPiece, differsFromHead, misfitsIn } from "./value-faults.js";

/** Of the files that the log named last, so many are looked for outside the usual folders. */
const LOGGED_FILES = 2000;

interface Inspected {
  /** Of the file and its head. Undefined if it must be looked at again. */
  stamp: string | undefined;
  faults: FileFault[];
  records?: RecordFaults;
}

/** Looks at a fleet's files and locks. It takes no lock, and reads a file again only once that has changed. */
export class DiskInspector {
  private readonly pieces: Map<string, CheckedPiece>;
  private inspected = new Map<string, Inspected>();

  constructor(private readonly subject: Subject) {
    const { spec } = subject;
    const manifests = spec ? buildManifest(spec).pieces : [];
    this.pieces = new Map(
      manifests.map((manifest) => [
        manifest.name,
        { manifest, validate: compileSchema(manifest.schema ?? true, spec?.$defs) },
      ]),
    );
  }

  async inspect({ files, declarations }: Ledger): Promise<Pick<Present, "staleLocks" | "fileFaults">> {
    const { outline } = this.subject;
    const logged = files
      .all()
      .slice(-LOGGED_FILES)
      .filter(({ path }) => !isAbsolute(path) && !path.includes(".."));
    const listing = listFleet(
      outline.root,
      wholeScope(
        outline,
        logged.map(({ path }) => path),
      ),
    );
    const listed = new Set(listing.files.map(({ path }) => path));
    const gone = logged
      .filter(({ path, last }) => last?.use.exact && last.use.after && !listed.has(path))
      .map(({ path }) => ({ path, target: path, hasHead: true }));

    const before = this.inspected;
    this.inspected = new Map();
    for (const file of [...listing.files, ...gone]) {
      const pieces = declarations.inFile(file.path).flatMap(({ name }) => this.pieces.get(name) ?? []);
      if (!file.hasHead && pieces.length === 0) continue;
      this.inspected.set(file.path, await this.inspectFile(file, pieces, before.get(file.path)));
    }
    const fileFaults = [...this.inspected.values()].flatMap(({ faults }) => faults);
    for (const { path, appends, declared } of logged) {
      const place = { path: join(outline.root, path), file: path, piece: declared[0]?.name };
      if (!appends || !listed.has(path) || !isReallyInside(outline.root, place.path)) continue;
      fileFaults.push(...(orNothing(() => unloggedRecords(place, appends)) ?? []));
    }
    return { staleLocks: staleLocks(outline, listing.locks), fileFaults };
  }

  private async inspectFile(
    file: ListedFile,
    pieces: CheckedPiece[],
    known: Inspected | undefined,
  ): Promise<Inspected> {
    const { root } = this.subject.outline;
    const target = join(root, file.target);
    const [stats, headStats] = [target, headPath(target)].map((path) =>
      orNothing(() => statSync(path, { throwIfNoEntry: false })),
    );
    const stamp = `${stats && stampOf(stats)} ${headStats && stampOf(headStats)}`;
    if (known?.stamp === stamp) return known;
    const isReadable = stats ? stats.isFile() : headStats !== undefined;
    if (!isReadable || !isReallyInside(root, target)) return { stamp, faults: [] };

    const [first] = pieces;
    const place = {
      path: join(root, file.path),
      file: file.path,
      piece: pieces.length === 1 ? first!.manifest.name : undefined,
    };
    if (first?.manifest.concurrency === "append-only") {
      const records = known?.records ?? new RecordFaults(place, first.validate);
      return { stamp, records, faults: await records.read().catch(() => []) };
    }
    if (stats && stats.size > MAX_FILE_BYTES) return { stamp, faults: [] };
    const content = stats ? orNothing(() => readFileSync(target)) : null;
    if (content === undefined) return { stamp: undefined, faults: [] };
    const faults = content ? misfitsIn(place, content, pieces) : [];
    const differs = differsFromHead(target, content);
    if (differs) faults.push({ ...place, kind: content ? "edited" : "deleted", line: 1 });
    return { stamp: differs === undefined ? undefined : stamp, faults };
  }
}
