import { posix } from "node:path";

const LOCK_ENDING = /\.(lock|lck)$/i;
const LOCK_FOLDER = /^\.?locks$/i;
/** Package managers and their kin pin versions in files with these names. */
const PINNED_VERSIONS =
  /^(yarn|uv|poetry|pdm|pipfile|pixi|conda|requirements([-_.].+)?|cargo|gemfile|gems|composer|flake|deno|bun|mix|rebar|pubspec|podfile|berksfile|chart|dvc|renv|packrat|gopkg|glide|conan|paket|shard|devbox|devenv|mise|buf|stack\.yaml|module\.bazel)\.lock$/i;

export function isLockFolder(name: string): boolean {
  return LOCK_FOLDER.test(name);
}

/** Whether a path under the root is named as a lock is. */
export function isLockPath(path: string): boolean {
  const name = posix.basename(path);
  if (LOCK_ENDING.test(name)) return !PINNED_VERSIONS.test(name);
  return isLockFolder(posix.dirname(path)) && !name.startsWith(".") && !/^readme\b/i.test(name);
}

/** `results/a.json.lock` and `results/.a.json.lock` → `results/a.json`. A lock that is called `.lock` guards its folder. */
export function guardedPath(lock: string): string {
  const name = posix.basename(lock).replace(LOCK_ENDING, "").replace(/^\./, "");
  const folder = posix.dirname(lock);
  return isLockFolder(folder) ? name : posix.join(folder, name);
}
