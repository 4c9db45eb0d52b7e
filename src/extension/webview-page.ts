import { randomUUID } from "node:crypto";
import { type BirpcReturn, createBirpc } from "birpc";
import * as vscode from "vscode";
import { messageOf } from "../base/refusal.js";

export interface WebviewPage<View extends object, Host extends object> extends vscode.Disposable {
  /** The view's functions. `.asEvent(…)` sends a call without waiting for its result. */
  view: BirpcReturn<View, Host>;
}

/** Loads `dist/webview/NAME.js` into a webview, and lets it call `functions`. The page holds no user text. */
export function openWebviewPage<View extends object, Host extends object>(
  context: vscode.ExtensionContext,
  webview: vscode.Webview,
  name: string,
  functions: Host,
): WebviewPage<View, Host> {
  const folder = vscode.Uri.joinPath(context.extensionUri, "dist", "webview");
  const url = (ending: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name + ending)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}`;

  let listener: vscode.Disposable | undefined;
  const view = createBirpc<View, Host>(functions, {
    // Messages travel as JSON, in which an Error would arrive empty.
    post: (message: { e?: unknown }) =>
      void webview.postMessage(
        message.e === undefined ? message : { ...message, e: { message: messageOf(message.e) } },
      ),
    on: (receive) => (listener = webview.onDidReceiveMessage(receive)),
    off: () => void listener?.dispose(),
    timeout: -1,
  });

  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Fleet State</title>
    <link rel="stylesheet" href="${url(".css")}" />
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${url(".js")}"></script>
  </body>
</html>`;
  return { view, dispose: () => view.$close() };
}
