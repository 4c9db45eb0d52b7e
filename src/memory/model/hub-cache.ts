import { existsSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../base/cache-folder.js";

/** It holds the digest of the files, and is written when they are all there. */
export const COMPLETE = "complete-1";

export function modelFolder(model: string): string {
  return cacheFolder("models", model.replace("/", "--"));
}

/** It goes by the mark, and does not verify the files. */
export function isDownloaded(model: string): boolean {
  return existsSync(join(modelFolder(model), COMPLETE));
}
