import { readFileSync } from "node:fs";
import { codeOf } from "./errors.js";

/** Whether no process of this machine runs with that id. In doubt, one does. */
export function isDeadProcess(pid: number): boolean {
  if (pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
  return process.platform === "linux" && isZombie(pid);
}

/** A killed process answers signals until its parent collects it. */
function isZombie(pid: number): boolean {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    return status.startsWith(") Z", status.lastIndexOf(")"));
  } catch {
    return false;
  }
}
