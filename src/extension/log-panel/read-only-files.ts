import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

const SCHEME = "fleetstate-log";
/** Older ones are dropped. An editor that is open keeps the text that it has loaded. */
const MAX_KEPT = 20;

/** Shows bytes in the editor that suits their name, where nobody can change them: attachments, records, excerpts. */
export class ReadOnlyFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly contents = new Map<string, Uint8Array>();
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  private readonly registration: vscode.Disposable;

  constructor() {
    this.registration = vscode.workspace.registerFileSystemProvider(SCHEME, this, { isReadonly: true });
  }

  add(name: string, content: Uint8Array): vscode.Uri {
    const query = randomUUID();
    this.contents.set(query, content);
    for (const old of [...this.contents.keys()].slice(0, -MAX_KEPT)) this.contents.delete(old);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name.replace(/[\\/\p{C}]/gu, "_").slice(-120)}`, query });
  }

  async show(name: string, content: Uint8Array): Promise<void> {
    await vscode.commands.executeCommand("vscode.open", this.add(name, content));
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: this.readFile(uri).length };
  }

  readFile({ query }: vscode.Uri): Uint8Array {
    const content = this.contents.get(query);
    if (!content) throw vscode.FileSystemError.Unavailable("This was part of a log. Open it from the log again.");
    return content;
  }

  watch = (): vscode.Disposable => vscode.Disposable.from();
  readDirectory = (): [] => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  dispose(): void {
    this.registration.dispose();
    this.changes.dispose();
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
