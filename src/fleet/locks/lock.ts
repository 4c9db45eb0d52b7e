import { formatDuration } from "../../base/quantities.js";

/** What a lock says of whoever took it. */
export interface Holder {
  agent?: string;
  pid?: number;
  host?: string;
}

/** A lock as it stood when it was read. Paths are relative to the root, with forward slashes. */
export interface Lock extends Holder {
  lock: string;
  /** The file that it guards, going by its name. */
  file: string;
  /** `token` is the accessors' own form, and the only one whose holder can be fenced. */
  form: "token" | "directory" | "json" | "pid" | "text" | "empty";
  /** Epoch milliseconds: the time that the lock gives, else its mtime. */
  since: number;
  /** Null when the lock names no process of this machine. */
  alive: boolean | null;
  /** Its holder is dead, or its lease has run out. */
  stale: boolean;
}

/** `writer (pid 4121)`, `pid 4121 on box`. */
export function holderText({ agent, pid, host, alive }: Lock): string {
  const place = alive === null && host ? ` on ${host}` : "";
  if (pid === undefined) return `${agent ?? "unknown holder"}${place}`;
  return agent === undefined ? `pid ${pid}${place}` : `${agent} (pid ${pid}${place})`;
}

/** Whether the holder lives, in a word or two. */
export function livenessText({ alive, stale, form }: Lock): string {
  if (alive === false) return "dead";
  if (stale) return alive ? "alive, lease expired" : "lease expired";
  if (alive) return "alive";
  return form === "empty" ? "may not be held" : "may be alive";
}

export function lockAgeText({ since }: Lock, now: number): string {
  const age = now - since;
  return age < 1000 ? "under 1 s" : formatDuration(age - (age % 1000));
}

/** What the lock means for the fleet, in a sentence or two. */
export function lockAdvice({ form, alive, stale }: Lock): string {
  if (form === "token") {
    return stale ? "The next writer will take it over." : "A commit is under way.";
  }
  if (alive === false) return "Its holder has ended, so it is safe to break.";
  if (alive) return "Its holder is running, and does not use the accessors.";
  if (form === "empty") {
    return "An empty file proves nothing: Python's filelock leaves one behind, and other writers hold a lock by making one.";
  }
  return "It names no process of this machine, so whether its holder lives is unknown.";
}

/** What breaking the lock would do to its holder. */
export function breakingText({ form, alive }: Lock): string {
  if (form === "token") {
    return "The holder is fenced: a write that it has not committed cannot land, and it starts that write again. No write is lost.";
  }
  if (alive === false) return "Its holder has ended, so nothing is lost.";
  return "This lock was not made by the accessors, so its holder cannot be fenced. If it is still at work, it can overwrite another agent's write.";
}
