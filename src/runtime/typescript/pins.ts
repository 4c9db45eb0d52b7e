import { close, closeSync, constants, openSync } from "node:fs";
import { WINDOWS, worked } from "./file-calls.js";

/** Past this, the disk is behind, and closing in the background would only pile up descriptors. */
const MOST_CLOSING = 48;

let closing = 0;

/**
 * Descriptors of what a commit is about to replace or remove. Freeing a file's blocks is the dearest part of a rename
 * or `rmdir`, and it waits for the last descriptor, so holding one moves that work out of the lock and off this thread.
 */
export class Pins {
  private readonly descriptors: number[] = [];

  /** Takes over the duty to close `fd`. */
  hold(fd: number): void {
    // Windows cannot replace a file that is open.
    if (WINDOWS) closeSync(fd);
    else this.descriptors.push(fd);
  }

  /** A pin is only for speed, so one that cannot be had is done without. */
  holdFolder(path: string): void {
    if (!WINDOWS) worked(() => this.hold(openSync(path, constants.O_RDONLY | constants.O_DIRECTORY)));
  }

  drop(): void {
    for (const fd of this.descriptors.splice(0)) {
      if (closing >= MOST_CLOSING) worked(() => closeSync(fd));
      else {
        closing++;
        close(fd, () => closing--);
      }
    }
  }
}
