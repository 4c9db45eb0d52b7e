import { isImplied } from "../../runtime/typescript/manifest.js";
import type { Spec } from "../definition.js";
import { type PlacedPiece, placedPieces } from "../pieces.js";
import { error, type Fix, type Problem, quote, type RuleContext, setFix, valueAt } from "../problem.js";
import { addClaim, type Claim, claimOf, type ClaimTree, emptyClaims, rivalOf } from "./claims.js";
import { fileOf, firstAtEachPath, pathFault, segmentsOf } from "./paths.js";

export function* pathCollision(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  const claims = emptyClaims();
  const log = claimOf("the event log", spec.events.file);
  if (log) addClaim(claims, log);
  const logFault = log && reservedFault(log);
  if (logFault) yield error("path-collision", ["events", "file"], logFault);

  // The finding goes to a path that the user wrote, so a section that has its default place claims first.
  const hasDefaultPlace = (piece: PlacedPiece): boolean =>
    typeof valueAt(written, fileOf(spec, piece).path) !== "string";
  const pieces = placedPieces(spec).sort((a, b) => Number(hasDefaultPlace(b)) - Number(hasDefaultPlace(a)));
  const losers: [placed: PlacedPiece, own: Claim, rival: Claim | undefined, fault: string][] = [];
  for (const placed of pieces) {
    const { name, at, piece } = placed;
    const own = claimOf(isImplied(name) ? `the section ${quote(at.join("."))}` : quote(name), piece.file, piece.key);
    if (!own) continue;
    const rival = rivalOf(claims, own);
    const fault = rival ? describe(own, rival) : reservedFault(own);
    if (fault) losers.push([placed, own, rival, fault]);
    else addClaim(claims, own);
  }
  // Only now is every claim known that a fix must keep clear of.
  yield* firstAtEachPath(
    losers.map(([placed, own, rival, fault]) => {
      if (isImplied(placed.name))
        return error("path-collision", fileOf(spec, placed).path, fault.replace(/^the /, "The "));
      const field = rival?.exact === own.exact && own.key !== undefined && own.key === rival.key ? "key" : "file";
      return error("path-collision", [...placed.at, field], fault, moveFix(placed.name, field, own, claims));
    }),
  );

  const folders = new Set<string>();
  for (const [index, { out }] of spec.generate.entries()) {
    const folder = (segmentsOf(out)?.join("/") ?? out).toLowerCase();
    const message = "Two targets have this folder, so one would overwrite the other. Give each its own.";
    const path = ["generate", index, "out"];
    if (folders.has(folder))
      yield error("path-collision", path, message, setFix(path, `${out.replace(/\/+$/, "")}_${index + 1}`));
    folders.add(folder);
  }
}

/** Offers a free key or file that is named after the piece. */
function moveFix(name: string, field: "key" | "file", own: Claim, claims: ClaimTree): Fix | undefined {
  const stem = name.replace(/[^\p{L}\d_-]+/gu, "-");
  const renamed = own.exact.replace(/[^/{}]+?(\.[^./{}]+)?$/, `${stem}$1`);
  const files = [...(/\{[^/]*$/.test(own.exact) ? [] : [renamed]), `${stem}/${own.exact}`];
  const candidates =
    field === "key" ? [{ ...own, key: name }] : files.flatMap((file) => claimOf(own.owner, file, own.key) ?? []);
  const free = candidates.find((each) => !rivalOf(claims, each) && !reservedFault(each) && !pathFault(each.file, true));
  return free && setFix(["state", name, field], free[field]);
}

function describe(own: Claim, other: Claim): string {
  const both = `${own.owner} and ${other.owner}`;
  if (own.segments.length !== other.segments.length) {
    return `${both} need one path as both a file and a folder (${quote(own.file)}, ${quote(other.file)}). Move one.`;
  }
  if (own.exact !== other.exact) {
    return `${both} can name the same file (${quote(own.file)}, ${quote(other.file)}), so one would overwrite the other. Move one.`;
  }
  if (own.key !== undefined && own.key === other.key) {
    return `${both} are both the key ${quote(own.key)} of ${quote(own.file)}, so one would overwrite the other. Change one key.`;
  }
  return `${both} are both in ${quote(own.file)}, so one would overwrite the other. Move one; pieces share a file only when each has a "key".`;
}

export function reservedFault({ file, exact }: Claim): string | undefined {
  const path = exact.toLowerCase();
  if (/^\.fleet(\/|$)/.test(path)) return `${quote(file)} is in .fleet, where history is kept. Move it.`;
  if (/\.lock(\/|$)/.test(path)) return `${quote(file)} would be taken for a lock. Give it another ending.`;
  if (/(^|\/)\.[^/]+\.head$/.test(path)) return `${quote(file)} would be taken for a commit's head. Rename it.`;
  if (/(^|[/.])state-spec\.json$/.test(path)) return `${quote(file)} would be taken for a spec. Rename it.`;
  return undefined;
}
