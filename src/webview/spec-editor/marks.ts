// How the form of a part of the spec is found in the page.
import type { JsonPath } from "../../base/json-tree.js";
import type { Place } from "./navigator.js";

export function marked(path: JsonPath): { "data-path": string } {
  return { "data-path": JSON.stringify(path) };
}

export function selectorOf(path: JsonPath): string {
  return `[data-path="${CSS.escape(JSON.stringify(path))}"]`;
}

/** Scrolls to the element that is marked with the path, or with as much of it as any is. */
export function scrollToPlace({ path = [], focus }: Place): void {
  document.querySelector(".revealed")?.classList.remove("revealed");
  for (let length = path.length; length > 0; length--) {
    const element = document.querySelector(selectorOf(path.slice(0, length)));
    if (!element) continue;
    element.classList.add("revealed");
    element.scrollIntoView({ block: element.clientHeight > innerHeight / 2 ? "start" : "center" });
    const control = element.querySelector<HTMLElement>(
      "input[type=radio]:checked, input:not([type=radio]), select, textarea",
    );
    if (focus) (control ?? element.querySelector<HTMLElement>("input, button"))?.focus({ preventScroll: true });
    return;
  }
  document.querySelector("main")?.scrollTo(0, 0);
}
