import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Links can form a loop. Linux gives up after as many. */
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
export function realPath(path: string): string {
  return followed(path, MAX_LINKS);
}

function followed(path: string, linksLeft: number): string {
  try {
    return realpathSync(path);
  } catch {
    if (dirname(path) === path) return path;
    const parent = followed(dirname(path), linksLeft);
    const target = linksLeft > 0 ? linkTarget(path) : undefined;
    return target === undefined ? join(parent, basename(path)) : followed(resolve(parent, target), linksLeft - 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
