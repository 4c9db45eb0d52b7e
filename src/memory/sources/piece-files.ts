import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { orNothing } from "../../base/or-nothing.js";
import type { Store } from "../../runtime/typescript/store.js";

/** The paths that a piece's template may have given, in every run. Some may not exist. */
export function pathsOf(store: Pick<Store, "list">, template: string): string[] {
  let paths = [""];
  for (const segment of template.split("/")) {
    const namesIn = (folder: string): string[] =>
      /\{(run|name)\}/.test(segment)
        ? (orNothing(() => store.list(folder)) ?? []).filter((name) => matchTemplate(segment, name))
        : [segment];
    paths = paths.flatMap((folder) => namesIn(folder).map((name) => (folder ? `${folder}/${name}` : name)));
  }
  return paths.filter((path) => matchTemplate(template, path));
}
