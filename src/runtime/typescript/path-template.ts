import { MAX_NAME_BYTES } from "./limits.js";

/** What `{run}` and `{name}` stand for in a piece's `file`. */
export interface PathValues {
  run?: string;
  name?: string;
}

const PLACEHOLDER = /\{(run|name)\}/g;

/** Forward slashes, with no empty or `.` segment, and each `..` resolved where it can be. */
export function normalizeTemplate(template: string): string {
  const segments: string[] = [];
  for (const segment of template.split(/[\\/]/)) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return (/^[\\/]/.test(template) ? "/" : "") + segments.join("/");
}

/** Why a text cannot be a run's id or a member's name, if it cannot. */
export function segmentFault(text: unknown): string | undefined {
  if (typeof text !== "string") return "must be a string";
  if (text === "") return "must not be empty";
  if (/[\\/]/.test(text)) return "must be one path segment, with no slash";
  if (text.startsWith(".")) return "must not begin with a dot";
  if (/\.lock$/i.test(text)) return "must not end in .lock";
  if (/[\p{Cc}\p{Cs}]/u.test(text)) return "must not hold a control character or half of a surrogate pair";
  if (text !== text.trim()) return "must not begin or end with white space";
  if (new TextEncoder().encode(text).length > MAX_NAME_BYTES) return `must not be longer than ${MAX_NAME_BYTES} bytes`;
  return undefined;
}

/** Fills in the placeholders that have a value, in one pass, so that a value is never read as a placeholder. */
export function expandTemplate(template: string, values: PathValues): string {
  return template.replace(PLACEHOLDER, (placeholder, key: keyof PathValues) => values[key] ?? placeholder);
}

/**
 * The run and name with which a template gives this path (relative to the root, with forward slashes), if any do.
 * Give what you know in `known`: in `{run}-{name}` only that tells where one ends.
 */
export function matchTemplate(template: string, path: string, known: PathValues = {}): PathValues | undefined {
  const seen = new Set<string>();
  const parts = normalizeTemplate(template).split(PLACEHOLDER);
  const source = parts.map((part, index) => {
    if (index % 2 === 0) return escaped(part);
    const value = known[part as keyof PathValues];
    if (seen.has(part)) return `\\k<${part}>`;
    seen.add(part);
    return `(?<${part}>${value === undefined ? "[^/]+" : escaped(value)})`;
  });
  const match = new RegExp(`^${source.join("")}$`).exec(path);
  if (!match) return undefined;
  const values: PathValues = { ...match.groups };
  return Object.values(values).some(segmentFault) ? undefined : values;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
