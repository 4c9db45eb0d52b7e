import type { Evidence } from "../../history/checks/check-finding.js";
import { shortPath } from "../output.js";

/** `events.jsonl:12`, which terminals make a link of. */
export function placeText({ file, line }: Pick<Evidence, "file" | "line">): string {
  return `${shortPath(file)}:${line}`;
}

/** As `--json` prints it. */
export function evidenceJson({ label, file, line, time }: Evidence): object {
  return { label, file: shortPath(file), line, time: time === undefined ? undefined : new Date(time).toISOString() };
}
