import { decodeText } from "../../base/decode-text.js";
import { countOf } from "../../base/quantities.js";
import { historyEventOf, type Revision } from "../../history/replay/logged-event.js";
import { replay } from "../../history/replay/rebuild.js";
import { StoredFiles } from "../../history/replay/stored-files.js";
import { orNothing } from "../../base/or-nothing.js";
import type { LogEvent } from "../../log/read-events.js";
import { problemText } from "../../runtime/typescript/problem.js";
import { quote, valueAt, warning } from "../../spec/problem.js";
import type { DriftProblem } from "./drift-types.js";
import { formerPiece, kindOfPiece, type Scan } from "./scan.js";
import { schemaMeaning } from "./schema-meaning.js";

/** How many of a piece's newest revisions are rebuilt. */
const MAX_REVISIONS = 200;

/** The logged commits of each file, by revision. */
export type Commits = Map<string, Map<number, Revision>>;

export function noteCommit(commits: Commits, { type, text }: LogEvent): void {
  const event = type === "state_written" ? historyEventOf(text) : undefined;
  if (event?.kind !== "revision") return;
  commits.set(event.file, (commits.get(event.file) ?? new Map<number, Revision>()).set(event.rev, event));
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

/** Each commit with its file's content, as far as that can be rebuilt. */
function* rebuilt(commits: Revision[], root: string, kind: "json" | "text"): Iterable<[Revision, unknown]> {
  const revisions = { last: commits.length - 1, revision: (at: number) => commits[at]!, stored: new StoredFiles(root) };
  for (const { revision, replayer } of replay(revisions)) {
    const { bytes, isWrong } = replayer?.content() ?? {};
    const text = bytes && !isWrong ? decodeText(bytes) : undefined;
    const content = text === undefined || kind === "text" ? text : orNothing((): unknown => JSON.parse(text));
    if (content !== undefined) yield [revision, content];
  }
}
