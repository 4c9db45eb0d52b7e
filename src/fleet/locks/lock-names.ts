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

/**
 * The paths that a lock may guard: the first that exists is meant, or else the last. `.a.json.lock` guards `a.json`
 * unless there is an `.a.json`, `state.lock` may guard `state.json`, and a lock that is called `.lock` guards its folder.
 */
export function guardedPaths(lock: string): [string, ...string[]] {
  const name = posix.basename(lock).replace(LOCK_ENDING, "");
  const folder = isLockFolder(posix.dirname(lock)) ? "" : posix.dirname(lock);
  const named = posix.join(folder, name);
  return name.startsWith(".") ? [named, posix.join(folder, name.slice(1))] : [named, `${named}.json`, named];
}
