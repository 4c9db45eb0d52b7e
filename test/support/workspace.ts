import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Paths and their contents. Anything but a string or bytes is written as JSON. */
export type Files = Record<string, unknown>;

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    const raw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), raw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** A new folder with these files. The caller removes it. */
export function createFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "fleetstate-")));
  writeFiles(folder, files);
  return folder;
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** A new folder with these files, removed when the current test ends. */
export function workspace(files: Files = {}): string {
  const folder = createFolder(files);
  onTestFinished(() => removeFolder(folder));
  return folder;
}
