import * as vscode from "vscode";

const MAX_NAME_LENGTH = 120;

/** Serves bytes that nobody can change as files, so that they open in whichever editor suits their name. */
export abstract class ReadOnlyFileSystem implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  private readonly registration: vscode.Disposable;

  /** `reason` is shown to whoever tries to type in one. */
  constructor(scheme: string, reason: string) {
    this.registration = vscode.workspace.registerFileSystemProvider(scheme, this, {
      isReadonly: new vscode.MarkdownString().appendText(reason),
      isCaseSensitive: true,
    });
  }

  abstract readFile(uri: vscode.Uri): Uint8Array | Promise<Uint8Array>;

  /** The size is left out, since finding it may cost as much as reading. */
  stat(_uri: vscode.Uri): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 };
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

/** `name` may be any text, and is only what the tab shows. `query` tells the files apart. */
export function readOnlyUri(scheme: string, name: string, query: string): vscode.Uri {
  return vscode.Uri.from({ scheme, path: `/${name.replace(/[\\/\p{C}]/gu, "_").slice(-MAX_NAME_LENGTH)}`, query });
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
