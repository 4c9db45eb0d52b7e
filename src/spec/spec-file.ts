import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { decodeText } from "../base/decode-text.js";
import { type Finding, hasErrors } from "../base/finding.js";
import { lineIndex } from "../base/line-index.js";
import { codeOf, messageOf, Refusal } from "../base/refusal.js";
import { isUtf16, textBeforeFault } from "../runtime/typescript/text-encoding.js";
import { MAX_SPEC_BYTES, type ParsedSpec, parseSpec, SPEC_TOO_LARGE } from "./parse.js";
import { error } from "./problem.js";
import { linksStayInRoot } from "./rules/symlinks.js";

export { findSpec, isSpecFile, SPEC_FILE_NAME } from "./find-spec.js";

const NOT_UTF_8 = "This character is not UTF-8, so it would be misread. Save the spec as UTF-8.";

export interface LoadedSpec extends ParsedSpec {
  /** The spec's absolute path. */
  file: string;
  /** The absolute path of the state folder that the spec names. */
  root: string;
  text: string;
}

/** Reads and checks a spec. An editor passes its text, so that what is not saved yet counts. */
export function loadSpec(path: string, unsaved?: string): LoadedSpec {
  const file = resolve(path);
  const bytes = unsaved === undefined ? readSpecBytes(file) : undefined;
  const text = bytes ? decodeText(bytes) : (unsaved ?? "");
  const parsed = parseSpec(text, file, [linksStayInRoot(dirname(file))]);
  const misread = bytes && !isUtf16(bytes) && !isUtf8(bytes) ? textBeforeFault(bytes).length : -1;
  if (misread >= 0) parsed.findings.unshift({ ...error("syntax", [], NOT_UTF_8), file, ...lineIndex(text)(misread) });
  return { ...parsed, file, root: resolve(dirname(file), parsed.spec.root), text };
}

/** Refuses a spec that has errors, naming each with its line. */
export function requireValid(loaded: LoadedSpec): LoadedSpec {
  if (!hasErrors(loaded.findings)) return loaded;
  const line = ({ file, line, message }: Finding): string => `${file}:${line}: ${message}`;
  const errors = loaded.findings.filter((finding) => finding.severity === "error");
  throw new Refusal(["The spec has errors. Mend them first:", ...errors.map(line)].join("\n"));
}

function readSpecBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("It is not a file.");
    if (stats.size > MAX_SPEC_BYTES) throw new Error(SPEC_TOO_LARGE);
    return readFileSync(path);
  } catch (cause) {
    const reason = codeOf(cause) === "ENOENT" ? "It does not exist." : messageOf(cause);
    throw new Refusal(`Cannot read the spec ${path}. ${reason}`);
  }
}
