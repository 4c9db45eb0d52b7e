import { readFile, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { formatBytes } from "../../base/quantities.js";
import { Refusal } from "../../base/refusal.js";
import { BLOB_FOLDER } from "../../runtime/typescript/layout.js";
import { fileInRoot, pathKindOf } from "./payload-paths.js";

const MAX_BYTES = 50e6;
const ENDINGS: [start: RegExp, ending: string][] = [
  [/^\x89PNG/, ".png"],
  [/^\xff\xd8\xff/, ".jpg"],
  [/^\s*(\{\s*"|\[\s*[{"[])/, ".json"],
];

/** A blob, under a name whose ending tells VS Code how to show it. */
export async function readAttachment(
  root: string,
  hash: string,
  name: string,
): Promise<{ name: string; content: Buffer }> {
  const blob = join(BLOB_FOLDER, hash);
  if (!/^[0-9a-f]{64}$/.test(hash) || pathKindOf(root, blob) === null) {
    throw new Refusal(
      `The contents of ${name} are not in ${join(root, BLOB_FOLDER)}. Copy that folder along with the log.`,
    );
  }
  const path = fileInRoot(root, blob);
  const { size } = await stat(path);
  if (size > MAX_BYTES) throw new Refusal(`${name} is ${formatBytes(size)}, too large for an editor. It is ${path}.`);

  const content = await readFile(path);
  const start = content.toString("latin1", 0, 100);
  const ending = extname(name) ? "" : (ENDINGS.find(([pattern]) => pattern.test(start))?.[1] ?? ".txt");
  return { name: basename(name) + ending, content };
}
