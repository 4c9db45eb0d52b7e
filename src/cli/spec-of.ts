import { resolve } from "node:path";
import { Refusal } from "../base/refusal.js";
import { findSpec, type LoadedSpec, loadSpec, SPEC_FILE_NAME } from "../spec/spec-file.js";
import type { GlobalOptions } from "./command.js";

/** The spec that `--spec` names or the nearest one above `folder`, with the root that `--root` or `FLEET_ROOT` asks for. */
export function optionalSpecOf(options: GlobalOptions, folder: string = process.cwd()): LoadedSpec | undefined {
  const file = options.spec ?? findSpec(folder);
  if (file === undefined) return undefined;
  const loaded = loadSpec(file);
  return { ...loaded, root: rootOption(options) ?? loaded.root };
}

export function specOf(options: GlobalOptions): LoadedSpec {
  const loaded = optionalSpecOf(options);
  if (loaded) return loaded;
  throw new Refusal(
    `There is no ${SPEC_FILE_NAME} in ${process.cwd()} or above it. Name one with --spec, or run: fleetstate init`,
  );
}

/** The absolute root that `--root` or `FLEET_ROOT` asks for, if either does. */
export function rootOption(options: GlobalOptions): string | undefined {
  const root = options.root ?? process.env.FLEET_ROOT;
  return root ? resolve(root) : undefined;
}
