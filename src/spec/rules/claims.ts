import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { segmentsOf } from "./paths.js";

/** A path that something in the spec lays claim to. */
export interface Claim {
  owner: string;
  file: string;
  /** The path as written, less `./` and doubled slashes. */
  exact: string;
  /** Folded, because macOS and Windows take `A.json` and `a.json` for one file. */
  segments: Segment[];
  key?: string;
}

/** One name in a path. With a placeholder in it, only the text before and after is fixed. */
interface Segment {
  prefix: string;
  suffix: string;
  open: boolean;
}

/** Claims that do not collide, by their segments, so that a new one is compared only with its neighbours. */
export interface ClaimTree {
  fixed: Map<string, Branch>;
  open: Map<string, Branch>;
  /** The claims that end here, by key. */
  ends: Map<string | undefined, Claim>;
  /** One of the claims that go on from here. */
  below?: Claim;
}

type Branch = ClaimTree & { segment: Segment };

export function claimOf(owner: string, file: string, key?: string): Claim | undefined {
  const names = segmentsOf(file);
  if (!names?.length) return undefined;
  const segments = names.map((name) => {
    const folded = name.normalize().toLowerCase();
    const parts = folded.split(/\{run\}|\{name\}/);
    return { prefix: parts[0] ?? "", suffix: parts.at(-1) ?? "", open: parts.length > 1 };
  });
  return { owner, file, exact: names.join("/"), segments, key };
}

export function emptyClaims(): ClaimTree {
  return { fixed: new Map(), open: new Map(), ends: new Map() };
}

export function addClaim(root: ClaimTree, claim: Claim): void {
  let tree = root;
  for (const segment of claim.segments) {
    tree.below ??= claim;
    const branch = branchOf(tree, segment) ?? { ...emptyClaims(), segment };
    (segment.open ? tree.open : tree.fixed).set(labelOf(segment), branch);
    tree = branch;
  }
  tree.ends.set(claim.key, claim);
}

/** A claim that cannot stand together with this one, if there is any. */
export function rivalOf(root: ClaimTree, claim: Claim): Claim | undefined {
  return sameFile(root, claim, 0) ?? fileAndFolder(root, claim);
}

function sameFile(tree: ClaimTree, claim: Claim, depth: number): Claim | undefined {
  const segment = claim.segments[depth];
  if (!segment) {
    const [first] = tree.ends.values();
    if (first && (sitsBesideRuns(first, claim) || sitsBesideRuns(claim, first))) return undefined;
    const shareable = first?.exact === claim.exact && first.key !== undefined && claim.key !== undefined;
    return shareable ? tree.ends.get(claim.key) : first;
  }
  const fixed = segment.open ? tree.fixed.values() : [branchOf(tree, segment)];
  for (const branch of [...fixed, ...tree.open.values()]) {
    const rival = branch && canMatch(segment, branch.segment) && sameFile(branch, claim, depth + 1);
    if (rival) return rival;
  }
  return undefined;
}

/** `results/images/{name}` beside `results/{run}/report.md`: they would meet only in a run that is called "images". */
function sitsBesideRuns(own: Claim, runs: Claim): boolean {
  const folder = runs.exact.split("/").slice(0, -1).indexOf("{run}");
  return own.segments[folder]?.open === false && !matchTemplate(runs.exact, own.exact);
}

/** A collection may sit beside a folder; only a file of the very same name stands in a folder's way. */
function fileAndFolder(root: ClaimTree, claim: Claim): Claim | undefined {
  let tree: ClaimTree | undefined = root;
  for (const segment of claim.segments) {
    const [file] = tree?.ends.values() ?? [];
    if (file) return file;
    tree = tree && branchOf(tree, segment);
  }
  return tree?.below;
}

function branchOf(tree: ClaimTree, segment: Segment): Branch | undefined {
  return (segment.open ? tree.open : tree.fixed).get(labelOf(segment));
}

function labelOf({ prefix, suffix }: Segment): string {
  return `${prefix}/${suffix}`;
}

function canMatch(a: Segment, b: Segment): boolean {
  if (!a.open && !b.open) return a.prefix === b.prefix;
  if (!a.open) return canMatch(b, a);
  if (b.open) {
    return (
      (a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix)) &&
      (a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix))
    );
  }
  const name = b.prefix;
  const fits = name.length > a.prefix.length + a.suffix.length && name.startsWith(a.prefix) && name.endsWith(a.suffix);
  return fits && name[a.prefix.length] !== ".";
}
