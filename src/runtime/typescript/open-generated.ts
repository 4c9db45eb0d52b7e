import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { FleetOptions } from "./api.js";
import { UsageError } from "./errors.js";
import type { Layer } from "./layer.js";
import { type Manifest, type Origin, RECORD_FILE } from "./manifest.js";
import { OpenedFleet } from "./opened-fleet.js";

/** What a generated `openFleet` does. `Fleet` is the typed view of the manifest that was generated with it. */
export function openGenerated<Fleet>(
  manifest: Manifest,
  origin: Origin,
  layers: readonly Layer[],
  options: FleetOptions = {},
): Fleet {
  if (options.root === "") throw new UsageError("root is empty. Name a folder, or leave it out.");
  const root = options.root ?? (process.env["FLEET_ROOT"] || defaultRoot(manifest, origin));
  return new OpenedFleet(manifest, layers, {
    root,
    runId: options.runId,
    specFolder: () => specFolder(origin),
  }) as Fleet;
}

function defaultRoot(manifest: Manifest, origin: Origin): string {
  const folder = specFolder(origin);
  if (folder !== undefined) return resolve(folder, manifest.root);
  throw new UsageError(
    `Cannot tell where the state of ${manifest.name} is, because its spec is not at ${resolve(generatedFolder() ?? "", origin.spec)}. ` +
      "Set FLEET_ROOT to the state folder, or pass { root } to openFleet.",
  );
}

function specFolder(origin: Origin): string | undefined {
  const here = generatedFolder();
  const spec = here === undefined ? undefined : findSpec(here, origin);
  return spec === undefined ? undefined : dirname(spec);
}

/** Unless it is bundled, this module is in the generated folder's `runtime`. */
function generatedFolder(): string | undefined {
  const own = ownFolder();
  return own !== undefined && basename(own) === "runtime" ? dirname(own) : own;
}

/** A compiler's or bundler's output is deeper in the project than the source was, so the folders above count too. */
function findSpec(here: string, origin: Origin): string | undefined {
  if (existsSync(resolve(here, origin.spec))) return resolve(here, origin.spec);
  for (let project = here; ; project = dirname(project)) {
    const out = join(project, origin.out);
    if (existsSync(join(out, RECORD_FILE)) && existsSync(resolve(out, origin.spec))) return resolve(out, origin.spec);
    if (dirname(project) === project) return undefined;
  }
}

/** `import.meta` does not compile as CommonJS, and `__dirname` does not exist in a module. The stack has it in both. */
function ownFolder(): string | undefined {
  const saved = {
    prepareStackTrace: Reflect.get(Error, "prepareStackTrace") as unknown,
    stackTraceLimit: Error.stackTraceLimit,
  };
  try {
    Error.stackTraceLimit = 1;
    Error.prepareStackTrace = (_error, frames) => frames[0]?.getFileName();
    const file: unknown = new Error().stack;
    if (typeof file !== "string") return undefined;
    return dirname(file.startsWith("file:") ? fileURLToPath(file) : file);
  } finally {
    Object.assign(Error, saved);
  }
}
