import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";

const POLL_MS = 200;

/**
 * Calls back when any of some files may have changed. Commits replace files, so the first one's folder is watched.
 * A slow poll covers what that misses: a folder that is absent or replaced, other folders, and lost notifications.
 */
export function watchFiles(paths: readonly [string, ...string[]], onChange: () => void): () => void {
  const folder = dirname(paths[0]);
  const names = new Set(paths.map((path) => basename(path)));
  let watcher: FSWatcher | undefined;
  let watched: number | undefined;
  let signature = signatureOf(paths);

  function attach(): void {
    try {
      const { ino } = statSync(folder);
      if (ino === watched) return;
      watcher?.close();
      watcher = watch(folder, (_kind, name) => (name === null || names.has(name)) && onChange());
      watcher.on("error", () => (watched = undefined));
      watched = ino;
    } catch {
      watched = undefined;
    }
  }

  const timer = setInterval(() => {
    attach();
    const previous = signature;
    signature = signatureOf(paths);
    if (signature !== previous) onChange();
  }, POLL_MS);
  attach();

  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}

function signatureOf(paths: readonly string[]): string {
  const stamps = paths.map((path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && [stats.ino, stats.size, stats.ctimeMs];
    } catch {
      return undefined;
    }
  });
  return stamps.join(";");
}
