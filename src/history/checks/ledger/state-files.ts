import { isAbsolute, relative, sep } from "node:path";
import { isInside } from "../../../base/real-path.js";
import { isImplied } from "../../../runtime/typescript/manifest.js";
import { expandTemplate } from "../../../runtime/typescript/path-template.js";
import type { Step, Use } from "../step.js";
import type { Declarations } from "./declarations.js";
import { RecentMap } from "./recent-map.js";
import type { Piece, Revision, StateFile } from "./records.js";
import { newRevision } from "./revisions.js";

const REMEMBERED_FILES = 10_000;
/** Few enough to be let go before the collector moves them, which for a fleet of many runs is most of what checking costs. */
const REMEMBERED_RESULTS = 1000;
const MAX_PIECES_IN_FILE = 1000;

/** The files that the log has named lately, and the pieces in them. */
export class StateFiles {
  /** Whether it must be known for long who wrote each file, and not only what may be wrong with it. */
  keepsAll = false;
  private readonly files = new RecentMap<string, StateFile>(REMEMBERED_FILES);
  /** Files that are named for their run. */
  private readonly results = new RecentMap<string, StateFile>(REMEMBERED_RESULTS, (file) => {
    if (!isSettled(file)) this.files.add(file.path, file);
  });

  constructor(
    private readonly declarations: Declarations,
    private readonly root: string,
  ) {}

  /** Those that were written last come last. */
  all(): StateFile[] {
    return [...this.results.values(), ...this.files.values()].sort((a, b) => lastOrder(a) - lastOrder(b));
  }

  pieceOf(step: Step, use: Use): Piece {
    const path = use.exact ? use.file : this.pathOf(step, use);
    const file = this.files.get(path) ?? this.results.get(path) ?? this.addFile(path, step, use);
    const name = use.piece ?? impliedName(file, use);
    for (const piece of file.pieces) if (piece.name === name) return piece;
    return addPiece(file, name);
  }

  /** A hand-written event may give an absolute path, or only a piece's name. */
  private pathOf({ run }: Step, { file }: Use): string {
    if (isAbsolute(file)) return isInside(this.root, file) ? relative(this.root, file).replaceAll(sep, "/") : file;
    const named = this.declarations.named(file);
    return named ? expandTemplate(named.file, { run }) : file;
  }

  private addFile(path: string, { run }: Step, use: Use): StateFile {
    const declared = this.declarations.inFile(path, use.exact ? use.piece : undefined);
    const isResult = !this.keepsAll && run !== undefined && path.includes(run);
    return (isResult ? this.results : this.files).add(path, {
      path,
      declared,
      pieces: [],
      last: undefined,
      readIn: undefined,
      appends: undefined,
    });
  }
}

function lastOrder({ last }: StateFile): number {
  return last?.step.order ?? 0;
}

/** Its writers completed it and its readers are done, so nothing that is known of it can be part of a later finding. */
function isSettled({ pieces, appends }: StateFile): boolean {
  const isWhole = ({ write, readers }: Revision): boolean =>
    (!write || (write.by?.outcome === "completed" && write.use.status !== "partial")) &&
    readers.every(({ by }) => by?.outcome);
  return !appends && pieces.every(({ recent }) => recent.every(isWhole));
}

function impliedName({ declared, pieces }: StateFile, { file, key, exact, kind }: Use): string | undefined {
  if (exact) return undefined;
  if (declared.length === 1) return declared[0]!.name;
  const named = declared.find((piece) => piece.name === file || (key !== undefined && piece.key === key));
  return named?.name ?? (kind === "read" && pieces.length === 1 ? pieces[0]!.name : undefined);
}

function addPiece(file: StateFile, name: string | undefined): Piece {
  // A write of the whole file was a write of this piece too.
  const whole = file.pieces.find((piece) => piece.name === undefined);
  const inherited = whole?.recent.at(-1);
  const piece: Piece = {
    file,
    name,
    declared: file.declared.find((declared) => declared.name === name),
    recent: [newRevision(inherited?.rev, inherited?.write)],
    firstWriter: whole?.firstWriter,
    shared: name === undefined ? file.declared.length > 0 : isImplied(name),
  };
  file.pieces = file.pieces.length === 0 ? [piece] : [...file.pieces.slice(-MAX_PIECES_IN_FILE), piece];
  return piece;
}
