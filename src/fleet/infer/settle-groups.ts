import { countOf } from "../../base/quantities.js";
import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { quote } from "../../spec/problem.js";
import { addClaim, type Claim, claimOf, emptyClaims, rivalOf } from "../../spec/rules/claims.js";
import { reservedFault } from "../../spec/rules/path-collision.js";
import { pathFault } from "../../spec/rules/paths.js";
import { commonTemplate, type FileGroup } from "./file-groups.js";

const MAX_DRAFTED_FILES = 200;
/** A group whose template cannot stand is drafted file by file, if it has no more than this. */
const MAX_SPLIT = 12;

/**
 * Makes groups that a valid spec can hold beside the `taken` claims: those that collide are joined, or else split,
 * or else left out with a note.
 */
export function settleGroups(groups: readonly FileGroup[], taken: readonly Claim[], notes: string[]): FileGroup[] {
  const settled = new Map<Claim, FileGroup>();
  const leftOut: string[] = [];
  let claims = emptyClaims();
  const rebuild = (): void => {
    claims = emptyClaims();
    for (const claim of [...taken, ...settled.keys()]) addClaim(claims, claim);
  };
  rebuild();

  // The largest go first, so that a limit cuts the least.
  const pending = groups.toSorted((a, b) => b.files.length - a.files.length).reverse();
  let union: FileGroup | undefined;
  for (let group = pending.pop(); group; group = union ?? pending.pop()) {
    const claim = group === union || isSound(group) ? claimOf("", group.template) : undefined;
    const rival = claim && rivalOf(claims, claim);
    const other = rival && settled.get(rival);
    union = other && unionOf(other, group);
    if (rival && union) {
      settled.delete(rival);
      rebuild();
    } else if (claim && !rival && !reservedFault(claim) && settled.size < MAX_DRAFTED_FILES) {
      settled.set(claim, group);
      addClaim(claims, claim);
    } else if (group.files.length <= MAX_SPLIT && group.files[0] !== group.template) {
      pending.push(...group.files.map((file) => ({ template: file, files: [file] })));
    } else {
      for (const file of group.files) leftOut.push(file);
    }
  }

  if (leftOut.length > 0) {
    const examples = leftOut.slice(0, 3).map(quote).join(", ");
    notes.push(
      `Left out: ${countOf(leftOut.length, "file")} that no piece could name beside the others, such as ${examples}.`,
    );
  }
  const depth = ({ template }: FileGroup): number => template.split("/").length;
  return [...settled.values()].sort((a, b) => depth(a) - depth(b) || a.template.localeCompare(b.template, "en"));
}

function isSound({ template, files }: FileGroup): boolean {
  return !pathFault(template, true) && files.every((file) => !/[{}]/.test(file) && matchTemplate(template, file));
}

function unionOf(a: FileGroup, b: FileGroup): FileGroup | undefined {
  // A stray folder beside those of the runs, such as `latest`, is one more run. A stray file is not.
  const own = [a.template, b.template].filter((template) => /\{name\}|\{run\}.*\//.test(template));
  const open = /[{}]/.test(a.template + b.template) ? [commonTemplate([a.template, b.template])] : [];
  const template = [...own, ...open].find((each = "") =>
    [a, b].every((group) => group.template === each || isSound({ ...group, template: each })),
  );
  return template === undefined ? undefined : { template, files: [...a.files, ...b.files] };
}
