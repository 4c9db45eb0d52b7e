import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

const MAX_LINKS = 40;

/** Whether `path` is `folder` or lies under it, going by their names alone. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Whether `path` lies under `folder` once symbolic links are followed. Neither need exist. */
export function isReallyInside(folder: string, path: string): boolean {
  return isInside(realPath(folder), realPath(path));
}

/** Where a path leads, as far as it exists, and through a link whose target does not exist yet. */
export function realPath(path: string, linksLeft: number = MAX_LINKS): string {
  try {
    return realpathSync(path);
  } catch {
    if (dirname(path) === path) return path;
    const parent = realPath(dirname(path), linksLeft);
    const target = linksLeft > 0 ? linkTarget(path) : undefined;
    return target === undefined ? join(parent, basename(path)) : realPath(resolve(parent, target), linksLeft - 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
