import { isRunName, isRunsFolder } from "../folder-names.js";

const MAX_TOKENS = 24;

/** A path with `{run}` in place of a run's id: one that the log has, or a folder that is named or placed like a run. */
export function withRun(path: string, runs: ReadonlySet<string>): string {
  const segments = path.split("/");
  for (const [index, segment] of segments.entries()) {
    const isFolder = index < segments.length - 1;
    const isRun = isFolder && (runs.has(segment) || isRunName(segment) || isRunsFolder(segments[index - 1] ?? ""));
    const id = isRun ? segment : idIn(segment, runs);
    if (id !== undefined) return segments.with(index, segment.replace(id, "{run}")).join("/");
  }
  return path;
}

/** The longest run's id that stands in a name as whole words. A bare number or a plain word could be anything. */
function idIn(name: string, runs: ReadonlySet<string>): string | undefined {
  const tokens = name.split(/([-_. ])/).slice(0, MAX_TOKENS);
  for (let length = tokens.length; length > 0; length--) {
    for (let start = 0; start + length <= tokens.length; start += 2) {
      const candidate = tokens.slice(start, start + length).join("");
      if (runs.has(candidate) && !/^(\d{1,3}|[a-z]+)$/i.test(candidate)) return candidate;
    }
  }
  return undefined;
}
