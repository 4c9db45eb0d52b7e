import { join } from "node:path";
import type { Write } from "../../history/checks/ledger/records.js";
import { StoredFiles } from "../../history/replay/stored-files.js";
import type { Concern } from "../../history/why/why-graph.js";
import { differsFromHead } from "./value-faults.js";

/** Why a piece's last logged write is not what its file holds now, if it is not. It may throw if the file is unreadable. */
export function movedOn(root: string, { use, piece }: Write): Omit<Concern, "evidence"> | undefined {
  if (!use.exact || use.kind === "append") return undefined;
  const { path, last } = piece.file;
  const stored = new StoredFiles(root);
  const version = stored.versionOf(path, piece.name ?? "");
  const told = `This is the story of revision ${use.rev}`;
  if (version > Math.max(use.rev!, last?.use.rev ?? 0)) {
    return { rule: "history-gap", message: `${path} is at revision ${version}, which the log lacks. ${told}.` };
  }
  if (!differsFromHead(join(root, path), stored.content(path))) return undefined;
  return { rule: "outside-write", message: `${path} has since been changed outside the accessors. ${told}.` };
}
