import { readFileSync, type Stats } from "node:fs";
import { orNothing } from "../../base/or-nothing.js";

/** `1: FLOCK  ADVISORY  WRITE 4121 08:01:131090 0 EOF`. A waiter's line has `->` after the number. */
const HELD = /^\d+: \w+ +\w+ +\w+ +(\d+) ([0-9a-f]+):([0-9a-f]+):(\d+) /gm;

/** The process that holds `flock` or `fcntl` on a file. Only Linux tells this to someone who takes no lock. */
export function kernelHolder({ dev, ino }: Stats): number | undefined {
  const major = Math.floor(dev / 0x100) & 0xfff;
  const minor = (dev & 0xff) | (Math.floor(dev / 0x1000) & 0xfff00);
  for (const [, pid, heldMajor = "", heldMinor = "", inode] of lockTable().matchAll(HELD)) {
    const sameFile = Number(inode) === ino && parseInt(heldMajor, 16) === major && parseInt(heldMinor, 16) === minor;
    if (sameFile && Number(pid) > 0) return Number(pid);
  }
  return undefined;
}

function lockTable(): string {
  return (process.platform === "linux" && orNothing(() => readFileSync("/proc/locks", "utf8"))) || "";
}
