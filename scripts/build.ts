import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { packagePath } from "../src/base/package-path.js";

const dist = packagePath("dist");
const sources = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" }).map((file) =>
  packagePath("src", file),
);

const shared: BuildOptions = { bundle: true, sourcemap: true, minify: true, logLevel: "warning" };
const node: BuildOptions = {
  ...shared,
  platform: "node",
  target: "node20",
  // Error classes are told apart by name, and stack traces stay readable.
  minify: false,
  // jsonc-parser's `main` is a UMD build whose inner requires a bundler cannot follow.
  mainFields: ["module", "main"],
  // json-schema-to-typescript loads prettier even when asked not to format, and prettier cannot be bundled.
  alias: { prettier: packagePath("scripts", "no-prettier.ts") },
};

/** `src/**\/NAME.worker.ts` becomes `dist/NAME.worker.js`. */
const workers = sources
  .filter((file) => file.endsWith(".worker.ts"))
  .map((file) => ({ in: file, out: basename(file, ".ts") }));

/** `src/webview/VIEW/main.tsx` becomes `dist/webview/VIEW.js` and `VIEW.css`. */
const views = sources
  .filter((file) => basename(file) === "main.tsx")
  .map((file) => ({ in: file, out: basename(dirname(file)) }));

rmSync(dist, { recursive: true, force: true });
await Promise.all([
  build({
    ...node,
    entryPoints: [packagePath("src", "extension", "extension.ts")],
    outfile: join(dist, "extension.cjs"),
    format: "cjs",
    external: ["vscode"],
    define: { "import.meta.dirname": "__dirname" },
  }),
  build({
    ...node,
    entryPoints: [{ in: packagePath("src", "cli", "main.ts"), out: "cli" }, ...workers],
    outdir: dist,
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  }),
  build({
    ...shared,
    entryPoints: views,
    outdir: join(dist, "webview"),
    format: "iife",
    target: "es2022",
    loader: { ".ttf": "file" },
  }),
]);
chmodSync(join(dist, "cli.js"), 0o755);

// The generator copies these sources into its output.
if (existsSync(packagePath("src", "runtime"))) {
  cpSync(packagePath("src", "runtime"), join(dist, "runtime"), {
    recursive: true,
    filter: (path) => !basename(path).startsWith(".") && basename(path) !== "__pycache__",
  });
}
