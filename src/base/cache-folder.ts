import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path in `FLEETSTATE_CACHE_DIR`, else in the user's cache folder. All that is there can be deleted. */
export function cacheFolder(...segments: string[]): string {
  return resolve(process.env.FLEETSTATE_CACHE_DIR || join(userCacheFolder(), "fleetstate"), ...segments);
}

function userCacheFolder(): string {
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}
