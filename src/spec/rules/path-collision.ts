import type { Spec } from "../definition.js";
import { error, type Problem, quote } from "../problem.js";
import { segmentsOf } from "./paths.js";

/** A path that something in the spec lays claim to. */
interface Claim {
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

export function* pathCollision(spec: Spec): Iterable<Problem> {
  const log = claim("the event log", spec.events.file);
  const earlier = log ? [log] : [];
  const logFault = log && reservedFault(log);
  if (logFault) yield error("path-collision", ["events", "file"], logFault);

  for (const [name, piece] of Object.entries(spec.state)) {
    const own = claim(quote(name), piece.file, piece.key);
    if (!own) continue;
    const other = earlier.find((candidate) => collide(own, candidate));
    const sameKey = other?.exact === own.exact && own.key !== undefined && own.key === other.key;
    const fault = other ? describe(own, other) : reservedFault(own);
    if (fault) yield error("path-collision", ["state", name, sameKey ? "key" : "file"], fault);
    earlier.push(own);
  }

  const folders = spec.generate.map(({ out }) => (segmentsOf(out)?.join("/") ?? out).toLowerCase());
  for (const [index, folder] of folders.entries()) {
    if (folders.indexOf(folder) === index) continue;
    yield error("path-collision", ["generate", index, "out"], "Two targets have this folder. Give each its own.");
  }
}

function claim(owner: string, file: string, key?: string): Claim | undefined {
  const names = segmentsOf(file);
  if (!names?.length) return undefined;
  const segments = names.map((name) => {
    const parts = name
      .normalize()
      .toLowerCase()
      .split(/\{run\}|\{name\}/);
    return { prefix: parts[0] ?? "", suffix: parts.at(-1) ?? "", open: parts.length > 1 };
  });
  return { owner, file, exact: names.join("/"), segments, key };
}

function collide(a: Claim, b: Claim): boolean {
  const [short, long] = a.segments.length <= b.segments.length ? [a.segments, b.segments] : [b.segments, a.segments];
  if (short.length < long.length) {
    // A collection may sit beside a folder; only a fixed file name stands in a folder's way.
    const sameName = (segment: Segment, index: number): boolean =>
      segment.prefix === long[index]?.prefix &&
      segment.suffix === long[index].suffix &&
      segment.open === long[index].open;
    return short.every(sameName);
  }
  if (!short.every((segment, index) => long[index] && canMatch(segment, long[index]))) return false;
  return a.exact !== b.exact || a.key === undefined || b.key === undefined || a.key === b.key;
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

function reservedFault({ file, exact }: Claim): string | undefined {
  const path = exact.toLowerCase();
  if (/^\.fleet(\/|$)/.test(path)) return `${quote(file)} is in .fleet, where history is kept. Move it.`;
  if (/\.lock(\/|$)/.test(path)) return `${quote(file)} would be taken for a lock. Give it another ending.`;
  if (/(^|\/)\.[^/]+\.head$/.test(path)) return `${quote(file)} would be taken for a commit's head. Rename it.`;
  if (/(^|[/.])state-spec\.json$/.test(path)) return `${quote(file)} would be taken for a spec. Rename it.`;
  return undefined;
}
