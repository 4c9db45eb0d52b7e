import { existsSync, readFileSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";

/** Gives `zod` from the extension's own copy, and a `.ts` file for an import that ends in `.js` or in nothing. */
export const resolve: ResolveHook = (specifier, context, next) => {
  if (specifier === "zod")
    return { url: new URL("./zod.js", import.meta.url).href, format: "module", shortCircuit: true };
  if (specifier.startsWith(".") && context.parentURL?.endsWith(".ts")) {
    const source = new URL(`${specifier.replace(/\.[jt]s$/, "")}.ts`, context.parentURL);
    if (existsSync(source)) return { url: source.href, shortCircuit: true };
  }
  return next(specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  if (!url.endsWith(".ts")) return next(url, context);
  const filePath = fileURLToPath(url);
  const { code } = transform(readFileSync(filePath, "utf8"), {
    transforms: ["typescript"],
    disableESTransforms: true,
    filePath,
  });
  return { format: "module", source: code, shortCircuit: true };
};
