import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions } from "esbuild";
import { packagePath } from "../src/base/package-path.js";
import { thirdPartyNotices } from "./notices.js";

const dist = packagePath("dist");
const sources = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" }).map((file) =>
  packagePath("src", file),
);

const shared: BuildOptions = { bundle: true, sourcemap: true, minify: true, metafile: true, logLevel: "warning" };
const node: BuildOptions = {
  ...shared,
  platform: "node",
  target: "node20",
  // Error classes are told apart by name, and stack traces stay readable.
  minify: false,
  alias: {
    // Its `main` is a UMD build whose inner requires a bundler cannot follow. Preferring `module` for every package
    // would break @jsdevtools/ono, which json-schema-to-typescript loads.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    // json-schema-to-typescript loads prettier even when asked not to format, and prettier cannot be bundled.
    prettier: packagePath("scripts", "no-prettier.ts"),
  },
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
const bundles = await Promise.all([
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
    ...node,
    entryPoints: ["register", "hooks", "zod"].map((name) => packagePath("src", "demo", `${name}.ts`)),
    outdir: join(dist, "demo"),
    format: "esm",
    minify: true,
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
writeFileSync(
  join(dist, "THIRD-PARTY-NOTICES.txt"),
  thirdPartyNotices(bundles.flatMap(({ metafile }) => metafile ?? [])),
);

function copySources(from: string, to: string): void {
  const leftOut = /^(\.|__pycache__$|node_modules$|generated$)/;
  cpSync(from, to, { recursive: true, filter: (path) => !leftOut.test(basename(path)) });
}

// The embedding model's runtime. Its JavaScript half is in the bundle.
cpSync(
  fileURLToPath(import.meta.resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm")),
  join(dist, "onnxruntime.wasm"),
);

// The generator copies the runtime into its output, and Run Demo Fleet the example into a folder.
copySources(packagePath("src", "runtime"), join(dist, "runtime"));
copySources(packagePath("examples", "blog-autopilot"), join(dist, "demo", "blog-autopilot"));
