// Wraps node:fs, so that the accessors run unchanged. injector.py does the same to Python's `os`.
import fs from "node:fs";
import { basename, dirname } from "node:path";
import type { Command, Fault, Message } from "../messages.js";

const CALLS = "open close read readFile write fstat stat lstat exists readdir readlink fsync fchmod chmod utimes";
const CHANGES = "mkdir rmdir rename unlink rm";
const RESUME_FD = 3;

const real = { ...fs };
const realNow = Date.now;
const paths = new Map<number, string>();
let command: Command | undefined;
let steps: string[] = [];
let seen = new Map<string, number>();
let isFull = false;

export function say(message: Message): void {
  real.writeSync(1, `${JSON.stringify(message)}\n`);
}

export function arm(given: Command): void {
  [command, steps, seen, isFull] = [given, [], new Map(), false];
  Date.now = () => realNow() + (given.clockShiftMs ?? 0);
}

/** Gives the steps that were taken. */
export function disarm(): string[] {
  [command, Date.now] = [undefined, realNow];
  return steps;
}

export function install(): void {
  for (const call of `${CALLS} ${CHANGES}`.split(" ")) {
    const original = real[`${call}Sync`];
    fs[`${call}Sync`] = Object.assign((...args) => {
      const result = intercept(call, original, args);
      if (call === "open") paths.set(result, args[0]);
      if (call === "close") paths.delete(args[0]);
      return result;
    }, original);
  }
}

function intercept(call: string, original, args: any[]) {
  const path = typeof args[0] === "number" ? paths.get(args[0]) : String(args[0]);
  if (!command || !path?.startsWith(command.root) || path.includes("/.fleet/live")) return original(...args);

  const step = nameStep(call, path.slice(command.root.length + 1));
  const fault = command.faults?.find(({ at }) => at === step || at === steps.length);
  steps.push(step);
  if (fault) say({ struck: fault.act });
  isFull ||= fault?.act === "full";
  if ((isFull || fault?.act === "full once") && needsSpace(call, args)) {
    throw Object.assign(new Error(`ENOSPC: no space left on device, ${call} '${path}'`), { code: "ENOSPC" });
  }
  const run = () => (fault ? strike(fault.act, call, original, args) : original(...args));
  const isCommit = call === "rename" && path.endsWith("/state") && !args[1].endsWith("/void");
  return command.unfenced && isCommit ? withoutFence(path, args[1], run) : run();
}

function nameStep(call: string, path: string): string {
  const name = `${call} ${path.replace(/\d+~[^/]+/, "token").replace(/[0-9a-f-]{32,}/, "*")}`;
  seen.set(name, (seen.get(name) ?? 0) + 1);
  return `${name} #${seen.get(name)}`;
}

function needsSpace(call: string, [, flags]: any[]): boolean {
  if (call !== "open") return ["write", "mkdir", "rename", "fsync"].includes(call);
  return typeof flags === "number" ? (flags & fs.constants.O_CREAT) !== 0 : /[wa]/.test(flags);
}

function strike(act: Fault["act"], call: string, original, args: any[]) {
  if (call === "write" && (act === "tear" || act === "short")) {
    const bytes = Buffer.from(args[1]).subarray(args[2] ?? 0);
    const written = original(args[0], bytes.subarray(0, act === "tear" ? bytes.length >> 1 : -1));
    if (act === "short") return written;
  }
  if (act === "kill" || act === "tear") process.kill(process.pid, "SIGKILL");
  if (act === "stall") return stall(call === "rename" ? 2 : 1, original, args);
  if (act === "pause") pause();
  return original(...args);
}

function pause(): void {
  say({ paused: true });
  real.readSync(RESUME_FD, Buffer.alloc(1));
}

/** Without /proc, this is a plain pause. */
function stall(pathCount: number, original, args: any[]) {
  const folders: number[] = [];
  const resolved = args.map((path, index) => {
    if (index >= pathCount || typeof path !== "string" || process.platform !== "linux") return path;
    try {
      folders.push(real.openSync(dirname(path), "r"));
      return `/proc/self/fd/${folders.at(-1)}/${basename(path)}`;
    } catch {
      return path;
    }
  });
  try {
    pause();
    return original(...resolved);
  } finally {
    for (const folder of folders) real.closeSync(folder);
  }
}

function withoutFence(staged: string, file: string, rename: () => void): void {
  const copy = `${file}.unfenced-${process.pid}`;
  real.copyFileSync(staged, copy);
  try {
    rename();
    real.unlinkSync(copy);
  } catch {
    real.renameSync(copy, file);
  }
}
