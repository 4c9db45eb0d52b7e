import { existsSync, readFileSync } from "node:fs";
import type { FileFault, FilePlace } from "../../history/checks/present.js";
import { orNothing } from "../../base/or-nothing.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { CorruptStateError } from "../../runtime/typescript/errors.js";
import { parseHead } from "../../runtime/typescript/head.js";
import { headPath, lockPath } from "../../runtime/typescript/layout.js";
import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import { openSlot } from "../../runtime/typescript/piece-format.js";
import { problemText } from "../../runtime/typescript/problem.js";
import type { Validator } from "../../runtime/typescript/schema-validator.js";

export interface CheckedPiece {
  manifest: PieceManifest;
  validate: Validator;
}

/** Where a file's content would make the accessors throw `CorruptStateError`. */
export function misfitsIn(place: FilePlace, content: Buffer, pieces: readonly CheckedPiece[]): FileFault[] {
  const faults: FileFault[] = [];
  for (const { manifest, validate } of pieces.filter((piece) => piece.manifest.format !== "binary")) {
    try {
      const slot = openSlot(manifest, place.file, content, false);
      const [problem] = slot.present ? validate(slot.value()) : [];
      if (!problem) continue;
      const { line, column } = slot.misfit(problem);
      const reason = `does not fit the schema of ${manifest.name}: ${problemText(problem)}`;
      faults.push({ ...place, kind: "misfit", piece: manifest.name, line, column, reason });
    } catch (error) {
      if (!(error instanceof CorruptStateError)) throw error;
      const { line, column, message } = error;
      const cause = message.slice(`${place.file}:${line}:${column}: `.length).replace(/\. The file was left.*$/, "");
      return [{ ...place, kind: "misfit", line, column, reason: `cannot be read at line ${line} (${cause})` }];
    }
  }
  return faults;
}

/**
 * Whether the content differs from what its head describes. `target` is where the file really is. Undefined while that
 * cannot be told: a commit replaces the file before the head, under the lock, which a killed writer leaves behind.
 */
export function differsFromHead(target: string, content: Buffer | null): boolean | undefined {
  const headText = (): string | undefined => orNothing(() => readFileSync(headPath(target), "utf8"));
  const first = headText();
  const head = orNothing(() => parseHead(first ?? ""));
  const hash = contentHash(content);
  if (!head || head.hash === hash) return false;

  // The head, then the file, then the lock, then the head again: no commit fits between these unseen.
  const isSame = contentHash(orNothing(() => readFileSync(target)) ?? null) === hash;
  const isLocked = [lockPath(target), lockPath(target, "flock")].some((lock) => existsSync(`${lock}/.`));
  return isSame && !isLocked && headText() === first ? true : undefined;
}
