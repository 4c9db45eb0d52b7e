import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ReadOnlyFileSystem, readOnlyUri } from "../read-only-file-system.js";

const SCHEME = "fleetstate-log";
/** Older ones are dropped. An editor that is open keeps the text that it has loaded. */
const MAX_KEPT = 20;

/** Shows bytes in the editor that suits their name, where nobody can change them: attachments, records, excerpts. */
export class ReadOnlyFiles extends ReadOnlyFileSystem {
  private readonly contents = new Map<string, Uint8Array>();

  constructor() {
    super(SCHEME, "This is a copy of part of a log.");
  }

  add(name: string, content: Uint8Array): vscode.Uri {
    const query = randomUUID();
    this.contents.set(query, content);
    for (const old of [...this.contents.keys()].slice(0, -MAX_KEPT)) this.contents.delete(old);
    return readOnlyUri(SCHEME, name, query);
  }

  async show(name: string, content: Uint8Array): Promise<void> {
    await vscode.commands.executeCommand("vscode.open", this.add(name, content));
  }

  override stat(uri: vscode.Uri): vscode.FileStat {
    return { ...super.stat(uri), size: this.readFile(uri).length };
  }

  readFile({ query }: vscode.Uri): Uint8Array {
    const content = this.contents.get(query);
    if (!content) throw vscode.FileSystemError.Unavailable("This was part of a log. Open it from the log again.");
    return content;
  }
}
