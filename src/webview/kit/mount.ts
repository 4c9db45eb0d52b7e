import { type ComponentChild, render } from "preact";
import "@vscode/codicons/dist/codicon.css";
import "./kit.css";

export function mount(view: ComponentChild): void {
  render(view, document.getElementById("root") ?? document.body);
}
