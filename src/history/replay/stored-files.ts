import { type Stats, statSync } from "node:fs";
import { orNothing } from "../../base/or-nothing.js";
import { contentHash, isContentHash } from "../../runtime/typescript/content-hash.js";
import { readWhole } from "../../runtime/typescript/file-calls.js";
import { parseHead, type SavedHead } from "../../runtime/typescript/head.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { BLOB_FOLDER, headPath } from "../../runtime/typescript/layout.js";
import { MAX_FILE_BYTES } from "../../runtime/typescript/limits.js";
import { Root } from "../../runtime/typescript/root-paths.js";

/** Reads a root's files, heads and blobs. It takes no lock, writes nothing, and follows no link out of the root. */
export class StoredFiles {
  private readonly root: Root;

  constructor(root: string) {
    this.root = new Root(root);
  }

  /** Null if it is absent. */
  content(file: string, maxBytes: number = MAX_FILE_BYTES): Buffer | null {
    return readWhole(this.root.locate(file), file, maxBytes)?.content ?? null;
  }

  /** The file's content, provided that it has this hash. */
  matching(file: string, hash: string): Buffer | undefined {
    const content = orNothing(() => this.content(file));
    return content && contentHash(content) === hash ? content : undefined;
  }

  blob(hash: string): Buffer | undefined {
    return isContentHash(hash) ? this.matching(blobPath(hash), hash) : undefined;
  }

  head(file: string): SavedHead | undefined {
    const content = orNothing(() => readWhole(headPath(this.root.locate(file)), file, MAX_FILE_BYTES)?.content);
    return content && parseHead(content.toString(), `The head of ${file}`);
  }

  /** The revision that last wrote a piece, going by its file's head. 0 if none has. */
  versionOf(file: string, piece: string): number {
    return getOwn(this.head(file)?.pieces ?? {}, piece)?.version ?? 0;
  }

  stats(file: string): Stats | undefined {
    return orNothing(() => statSync(this.root.locate(file), { throwIfNoEntry: false }));
  }
}

export function blobPath(hash: string): string {
  return `${BLOB_FOLDER}/${hash}`;
}
