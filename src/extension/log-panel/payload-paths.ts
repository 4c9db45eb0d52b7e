import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { isInside, isReallyInside } from "../../base/real-path.js";
import { Refusal } from "../../base/refusal.js";
import type { PathKind } from "../../webview/log/protocol.js";

const CLIMBS = /(^|[\\/])\.\.([\\/]|$)/;

/** Whether a text from a payload names a file in the root. Nothing outside the root is so much as looked at. */
export function pathKindOf(root: string, text: string): PathKind {
  if (text === "" || /[\0\n]/.test(text)) return null;
  const path = resolve(root, text);
  // Routes such as /v1/messages are absolute too, and are no files.
  if (!isInside(root, path)) return CLIMBS.test(text) || (isAbsolute(text) && /\.\w+$/.test(text)) ? "outside" : null;
  if (!isReallyInside(root, path)) return "outside";
  try {
    return statSync(path).isFile() ? "file" : null;
  } catch {
    return null;
  }
}

export function fileInRoot(root: string, text: string): string {
  const kind = pathKindOf(root, text);
  if (kind === "file") return resolve(root, text);
  throw new Refusal(
    kind === "outside"
      ? `${text} leads outside ${root}. A log opens only the files in its fleet's root.`
      : `${text} is not a file in ${root}. It may have been deleted since.`,
  );
}
