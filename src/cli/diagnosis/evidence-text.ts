import type { Evidence } from "../../history/checks/check-finding.js";
import { shortPath } from "../output.js";
import { timeJson } from "../past/printing.js";

/** `events.jsonl:12`, which terminals make a link of. */
export function placeText({ file, line }: Pick<Evidence, "file" | "line">): string {
  return `${shortPath(file)}:${line}`;
}

/** As `--json` prints it. */
export function evidenceJson({ label, file, line, time }: Evidence): object {
  return { label, file: shortPath(file), line, time: timeJson(time) };
}
