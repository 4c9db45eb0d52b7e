import type { EditorHost } from "./protocol.js";
import type { SpecStore } from "./spec-store.js";

/** A name is taken when its box is left. Saving takes it too. */
export function commitFocusedInput(): void {
  const input = document.activeElement;
  if (input?.matches("[data-uncommitted]")) input.dispatchEvent(new Event("change"));
}

/** Sees to it that no command of VS Code overtakes the last few keystrokes, which are not in the document yet. */
export function guardTyping(store: SpecStore, travel: EditorHost["travel"]): void {
  const flush = (): void => void store.flush();
  window.addEventListener("blur", flush);
  document.addEventListener("focusout", flush);
  document.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    flush();
    const direction = directionOf(event);
    if (!direction) return;
    // VS Code listens on the window. In a box whose text is not in the document, the browser's own undo is the right one.
    event.stopPropagation();
    if ((event.target as Element).matches("[data-uncommitted]")) return;
    event.preventDefault();
    void travel(direction);
  });
}

function directionOf({ key, shiftKey, altKey }: KeyboardEvent): "undo" | "redo" | undefined {
  if (altKey) return undefined;
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
  return key === "y" ? "redo" : undefined;
}
