import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { countOf } from "../../base/quantities.js";
import type { Manifest, PieceManifest } from "../../runtime/typescript/manifest.js";
import { matchTemplate, normalizeTemplate } from "../../runtime/typescript/path-template.js";
import type { Piece } from "../../spec/definition.js";
import { type Fix, quote, removeFix, setFix, valueAt, warning } from "../../spec/problem.js";
import { readContent } from "../infer/stored-content.js";
import type { DriftProblem } from "./drift-types.js";
import type { Commits } from "./history-misfits.js";
import { formerPiece, type Scan } from "./scan.js";

/** Changes since the spec was last generated that would lose sight of stored values, or reset them. */
export function* specChanges(scan: Scan, commits: Commits): Iterable<DriftProblem> {
  const { before, loaded } = scan;
  if (!before) return;
  yield* movedFleet(before, scan);

  for (const [name, piece] of Object.entries(loaded.spec.state)) {
    const former = formerPiece(before, name, piece);
    if (!former) continue;
    const moved = former.file !== normalizeTemplate(piece.file) || former.key !== piece.key;
    const resets = former.lifetime === "persistent" && piece.lifetime === "run" && !piece.file.includes("{run}");
    const holders = moved || resets ? filesHolding(former, scan) : [];
    const [holder] = holders;
    const evidence = holder === undefined ? undefined : { file: join(loaded.root, holder), line: 0 };

    if (evidence && moved) {
      const files = holders.length > 1 ? `${countOf(holders.length, "file")} like ${holder}` : holder;
      const where = former.key === undefined ? files : `the key ${quote(former.key)} of ${files}`;
      const field = former.file === normalizeTemplate(piece.file) ? "key" : "file";
      const message = `${quote(name)} has moved, and its value is still in ${where}. Agents would start without it: move the value too, or move the piece back.`;
      yield { ...warning("piece-moved", ["state", name, field], message, moveBackFix(name, former)), evidence };
    } else if (evidence) {
      const path = ["state", name, "lifetime"];
      const message = `${quote(name)} was persistent, so the next run would reset the value that is in ${holder} now.`;
      yield { ...warning("piece-reset", path, message, removeFix(path, "Keep it from run to run")), evidence };
    }
    if (former.history === "full") yield* remainingHistory(name, piece, scan, commits);
  }
}

function* movedFleet(before: Manifest, { loaded }: Scan): Iterable<DriftProblem> {
  const rootOf = (root: string): string => resolve(dirname(loaded.file), root);
  if (rootOf(before.root) !== rootOf(loaded.spec.root)) {
    const known = [before.events.file, ...before.pieces.map(({ file }) => file)];
    if (!known.some((file) => existsSync(join(rootOf(before.root), file)))) return;
    const message = `The root has moved, and the fleet's state is still in ${quote(before.root)}. Agents would start without it: move the files too.`;
    yield warning("piece-moved", ["root"], message, setFix(["root"], before.root, "Move the root back"));
  } else if (
    before.events.file !== normalizeTemplate(loaded.spec.events.file) &&
    existsSync(join(loaded.root, before.events.file))
  ) {
    const message = `The log has moved, and the history so far is still in ${quote(before.events.file)}. Move that file too, or it could not be replayed.`;
    yield warning(
      "piece-moved",
      ["events", "file"],
      message,
      setFix(["events", "file"], before.events.file, "Move the log back"),
    );
  }
}

function* remainingHistory(name: string, piece: Piece, { piecesOf }: Scan, commits: Commits): Iterable<DriftProblem> {
  if (piece.history !== "hashes") return;
  const own = [...commits].flatMap(([file, revisions]) =>
    piecesOf(file).includes(name) ? [...revisions.values()] : [],
  );
  const kept = own.filter(({ patch, blob }) => patch ?? blob).length;
  if (kept === 0) return;
  const message = `From now on history keeps only hashes of ${quote(name)}, but the log and the blobs still hold ${countOf(kept, "revision")} of its file. If that is a secret, change the secret.`;
  yield warning("history-remains", ["state", name, "history"], message);
}

function filesHolding({ file: template, key }: PieceManifest, { files, loaded }: Scan): string[] {
  const matching = files.filter((file) => matchTemplate(template, file));
  const [first] = matching;
  if (key === undefined || first === undefined) return matching;
  return valueAt(readContent(loaded.root, first, "json").values[0]?.value, [key]) === undefined ? [] : matching;
}

function moveBackFix(name: string, { file, key }: PieceManifest): Fix {
  return {
    title: "Move the piece back",
    edits: [
      { op: "set", path: ["state", name, "file"], value: file },
      key === undefined
        ? { op: "remove", path: ["state", name, "key"] }
        : { op: "set", path: ["state", name, "key"], value: key },
    ],
  };
}
