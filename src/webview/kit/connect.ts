import { type BirpcReturn, createBirpc } from "birpc";

const vscode = acquireVsCodeApi<unknown>();

/** Lets the extension call `functions`, and gives the extension's own. Arguments and results travel as JSON. */
export function connect<Host extends object, View extends object>(functions: View): BirpcReturn<Host, View> {
  return createBirpc<Host, View>(functions, {
    post: (message) => vscode.postMessage(message),
    on: (receive) => window.addEventListener("message", (event) => receive(event.data)),
    deserialize: (message: { e?: { message: string } }) =>
      message.e ? { ...message, e: new Error(message.e.message) } : message,
    timeout: -1,
  });
}

/** What the view last saved. It outlives the view being hidden and the window being reloaded. */
export function savedState<State>(): Partial<State> {
  return vscode.getState() ?? {};
}

export function saveState<State>(change: Partial<State>): void {
  vscode.setState({ ...savedState(), ...change });
}
