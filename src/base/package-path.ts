import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

let root: string | undefined;

/** A path inside this package, whether the caller runs from source, from a bundle or from an installed VSIX. */
export function packagePath(...segments: string[]): string {
  root ??= nearestPackage(import.meta.dirname);
  return join(root, ...segments);
}

function nearestPackage(folder: string): string {
  if (existsSync(join(folder, "package.json"))) return folder;
  if (dirname(folder) === folder)
    throw new Error(`No package.json above ${import.meta.dirname}. Reinstall Fleet State.`);
  return nearestPackage(dirname(folder));
}
