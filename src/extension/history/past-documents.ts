import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../../base/refusal.js";
import { visibleText } from "../../base/visible-text.js";
import { subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import type { Point } from "../../fleet/past/point.js";
import type { Selector, Target } from "../../fleet/past/target.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { showWarning } from "../notify.js";
import { ReadOnlyFileSystem, readOnlyUri } from "../read-only-file-system.js";
import type { PastWorker } from "./past-worker.js";

export const PAST_SCHEME = "fleetstate-past";

/** What a past document's URI says, which is enough to rebuild it after the window is reloaded. */
export interface PastAddress {
  fleetId: string;
  selector: Selector;
  point: Point;
  isRaw?: boolean;
}

/** `label` goes into the name, so that the tab says that this is not the file. */
export function pastUri(address: PastAddress, file: string, label: string): vscode.Uri {
  // The present moves on, and VS Code would show the text that it has already loaded for a URI.
  const nonce = address.point.kind === "now" ? randomUUID() : undefined;
  return readOnlyUri(PAST_SCHEME, nameOf(file, label), JSON.stringify({ ...address, nonce }));
}

export function pastAddressOf({ query }: vscode.Uri): PastAddress | undefined {
  const address = JSON.parse(query) as Partial<PastAddress>;
  return address.selector && (address as PastAddress);
}

export function selectorOf({ piece, file, run, name }: Target): Selector {
  return piece ? { target: piece.name, run, name } : { target: file };
}

/** A key is named for its piece, and everything else for its file. */
export function fileNameOf({ piece, file }: Target): string {
  return piece?.key === undefined ? file : `${piece.name}.json`;
}

function nameOf(file: string, label: string): string {
  const { name, ext } = posix.parse(file);
  return `${name} (${label})${ext}`;
}

/** Past values as read-only files, images included. */
export class PastDocuments extends ReadOnlyFileSystem {
  private readonly held = new Map<string, Uint8Array>();
  private readonly warned = new Set<string>();

  constructor(
    private readonly fleets: WorkspaceFleets,
    private readonly worker: PastWorker,
  ) {
    super(PAST_SCHEME, "This is rebuilt from the fleet's history, which cannot be edited.");
  }

  /** Serves exactly this text, until `release`. */
  hold(text: string, file: string, label: string): vscode.Uri {
    const query = JSON.stringify({ held: randomUUID() });
    this.held.set(query, Buffer.from(text));
    return readOnlyUri(PAST_SCHEME, nameOf(file, label), query);
  }

  release(uris: readonly vscode.Uri[]): void {
    for (const { query } of uris) this.held.delete(query);
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const held = this.held.get(uri.query);
    if (held) return held;
    await this.fleets.ready;
    const address = pastAddressOf(uri);
    const fleet = address && this.fleets.owning(address.fleetId);
    if (!fleet)
      throw vscode.FileSystemError.Unavailable("This was part of a fleet's history. Open it from there again.");
    const { selector, point, isRaw = false } = address;
    const { bytes, caveats } = await this.worker.calls
      .content(subjectOfFleet(fleet), selector, point, isRaw)
      .catch((error: unknown) => {
        throw vscode.FileSystemError.Unavailable(messageOf(error));
      });
    for (const caveat of caveats) {
      if (!this.warned.has(caveat)) void showWarning(caveat);
      this.warned.add(caveat);
    }
    return bytes;
  }
}

/** One diff editor, or for several pairs the editor that stacks them. */
export async function showDiffs(title: string, pairs: [vscode.Uri, vscode.Uri][]): Promise<void> {
  const [only] = pairs;
  if (only && pairs.length === 1) return vscode.commands.executeCommand("vscode.diff", ...only, visibleText(title));
  // That editor takes two names for a rename.
  const resources = pairs.map(([before, after]) => [after, before.with({ path: after.path }), after]);
  return vscode.commands.executeCommand("vscode.changes", visibleText(title), resources);
}
