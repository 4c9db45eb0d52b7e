import { resolve } from "node:path";
import { isInside, realPath } from "../../base/real-path.js";
import { error, quote, type Rule } from "../problem.js";
import { filesOf, firstAtEachPath, segmentsOf } from "./paths.js";

/** The one rule that looks at the disk, which is why it is not in the list that a webview can run. */
export function linksStayInRoot(specFolder: string): Rule {
  return (spec) => {
    const root = realPath(resolve(specFolder, spec.root));
    const problems = filesOf(spec).flatMap(({ file, path }) => {
      const segments = segmentsOf(file);
      const target = segments && realPath(resolve(root, ...segments));
      if (!target || isInside(root, target)) return [];
      const message = `${quote(file)} leads out of the root through a symbolic link, to ${target}. Remove the link, or change "root".`;
      return error("path-escapes-root", path, message);
    });
    return firstAtEachPath(problems);
  };
}
