import { join } from "node:path";
import { isRecord } from "../../base/json-tree.js";
import { countOf } from "../../base/quantities.js";
import { isReallyInside } from "../../base/real-path.js";
import { orNothing } from "../../log/cache-entries.js";
import type { LogEvent } from "../../log/read-events.js";
import { isContentHash } from "../../runtime/typescript/content-hash.js";
import type { StateWritten } from "../../runtime/typescript/event.js";
import { applyPatch } from "../../runtime/typescript/json-patch.js";
import { cloneJson } from "../../runtime/typescript/json-value.js";
import { BLOB_FOLDER } from "../../runtime/typescript/layout.js";
import { problemText } from "../../runtime/typescript/problem.js";
import { quote, valueAt, warning } from "../../spec/problem.js";
import { readContent } from "../infer/stored-content.js";
import type { DriftProblem } from "./drift-types.js";
import { formerPiece, kindOfPiece, type Scan } from "./scan.js";
import { schemaMeaning } from "./schema-meaning.js";

/** How many of a piece's newest revisions are rebuilt. */
const MAX_REVISIONS = 200;

/** The logged commits of each file, by revision. */
export type Commits = Map<string, Map<number, StateWritten>>;

export function noteCommit(commits: Commits, { type, payload }: LogEvent): void {
  if (type !== "state_written" || !isRecord(payload)) return;
  const { file, rev } = payload;
  if (typeof file !== "string" || typeof rev !== "number") return;
  commits.set(
    file,
    (commits.get(file) ?? new Map<number, StateWritten>()).set(rev, payload as unknown as StateWritten),
  );
}

/** Old revisions that the spec last generated allows and this one does not, so that they could not be restored. */
export function* historyMisfits(scan: Scan, commits: Commits): Iterable<DriftProblem> {
  const { before, loaded, check, checkBefore, piecesOf } = scan;
  for (const [name, piece] of Object.entries(loaded.spec.state)) {
    const former = formerPiece(before, name, piece);
    const kind = kindOfPiece(piece);
    if (!before || !former || (kind !== "json" && kind !== "text")) continue;
    if (schemaMeaning(former.schema, before.$defs) === schemaMeaning(piece.schema, loaded.spec.$defs)) continue;

    const files = [...commits].filter(([file]) => piecesOf(file).includes(name));
    const newest = files.flatMap(([, own]) => [...own.values()].sort((a, b) => a.rev - b.rev)).slice(-MAX_REVISIONS);
    let seen = 0;
    const refused: string[] = [];
    for (const [commit, content] of rebuilt(newest, loaded.root, kind)) {
      const value = piece.key === undefined ? content : valueAt(content, [piece.key]);
      if (value === undefined || (commit.piece ?? former.name) !== former.name) continue;
      seen++;
      const [problem] = check(value, piece.schema);
      if (problem && checkBefore(value, former.schema).length === 0)
        refused.push(`In revision ${commit.rev}, ${problemText(problem)}.`);
    }
    if (refused.length === 0) continue;
    const message = `Under this schema, ${refused.length} of the last ${countOf(seen, "revision")} of ${quote(name)} could no longer be restored by a rollback. ${refused.at(-1)}`;
    yield warning("history-misfit", ["state", name, "schema"], message);
  }
}

/** Each commit with its file's content, as far as that can be rebuilt. A content is valid only until the next. */
function* rebuilt(commits: StateWritten[], root: string, kind: "json" | "text"): Iterable<[StateWritten, unknown]> {
  let content: unknown;
  let previous: StateWritten | undefined;
  for (const commit of commits) {
    const { blob, patch } = commit;
    const follows = content !== undefined && previous?.file === commit.file && previous.after === commit.before;
    if (isContentHash(blob)) content = blobValue(root, `${BLOB_FOLDER}/${blob}`, kind);
    else content = follows && patch ? orNothing(() => applyPatch(content, cloneJson(patch))) : undefined;
    previous = commit;
    if (content !== undefined) yield [commit, content];
  }
}

function blobValue(root: string, file: string, kind: "json" | "text"): unknown {
  if (!isReallyInside(root, join(root, file))) return undefined;
  const { values, sampled, fault } = readContent(root, file, kind);
  return sampled || fault ? undefined : values[0]?.value;
}
