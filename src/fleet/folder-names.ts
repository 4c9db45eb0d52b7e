const TOOL_FOLDERS = new Set([
  ...["node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__", ".venv", "venv"],
  ...[".git", ".hg", ".svn", ".jj", ".fleet", ".idea", ".vscode-test", ".terraform", ".gradle", ".cargo", ".rustup"],
  ...[".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".next", ".nuxt", ".turbo", ".yarn", ".npm"],
  ...[".pnpm-store", ".pixi", ".conda"],
]);
/** What marks a virtualenv or a conda environment, whatever its folder is called. */
const TOOL_MARKERS = new Set(["pyvenv.cfg", "conda-meta"]);

/** A folder that belongs to a tool. No fleet keeps its state there, and it can be huge. */
export function isToolFolder(name: string): boolean {
  return TOOL_FOLDERS.has(name);
}

export function isToolMarker(name: string): boolean {
  return TOOL_MARKERS.has(name);
}

export function isResultsFolder(name: string): boolean {
  return /^(results?|outputs?|artifacts)$/i.test(name);
}

/** A folder with a subfolder for each run. */
export function isRunsFolder(name: string): boolean {
  return /^[._]?(runs|sessions|executions)$/i.test(name);
}

/** `run-3`, `2026-03-01`, `9f3a1c07`. */
export function isRunName(name: string): boolean {
  return /^(run|session)[-_]?\d|\d{4}-?\d\d-?\d\d|^(?=.*\d)[0-9a-f-]{8,}$/i.test(name);
}

/** `state.json`, `shared_state.json`, `pipeline-state.json`. */
export function isStateFile(name: string): boolean {
  return /^(.+[-_.])?state\.json$/i.test(name);
}

export function isLinesFile(name: string): boolean {
  return /\.(jsonl|ndjson)(\.gz)?$/i.test(name);
}
