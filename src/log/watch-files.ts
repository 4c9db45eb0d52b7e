import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { orNothing } from "../base/or-nothing.js";

const POLL_MS = 500;

/**
 * Calls back when one of the files may have changed, and twice a second besides, since some file systems report
 * nothing. It watches their folders, because a log can be absent or replaced.
 */
export function watchFiles(paths: readonly string[], onChange: () => void): Disposable {
  const names = new Set(paths.map((path) => basename(path)));
  const folders = new Set(paths.map((path) => dirname(path)));
  const watchers = new Map<string, { inode: number | undefined; watcher: FSWatcher | undefined }>();

  function renewWatchers(): void {
    for (const folder of folders) {
      const inode = orNothing(() => statSync(folder).ino);
      const current = watchers.get(folder);
      if (current?.watcher && current.inode === inode) continue;
      current?.watcher?.close();
      const watcher = orNothing(() =>
        watch(folder, (_event, name) => {
          // A folder that is deleted and made again can get the same inode.
          if (name === basename(folder)) forget(folder);
          if (name === null || names.has(name)) onChange();
        }).on("error", () => forget(folder)),
      );
      watchers.set(folder, { inode, watcher });
    }
  }

  function forget(folder: string): void {
    watchers.get(folder)?.watcher?.close();
    watchers.delete(folder);
  }

  renewWatchers();
  const poll = setInterval(() => {
    renewWatchers();
    onChange();
  }, POLL_MS);
  return {
    [Symbol.dispose]() {
      clearInterval(poll);
      for (const folder of folders) forget(folder);
    },
  };
}
