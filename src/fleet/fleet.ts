import { basename, join } from "node:path";
import { locksDefinition, type Spec } from "../spec/definition.js";
import type { LoadedSpec } from "../spec/spec-file.js";

/** A folder of shared state, and its spec if it has one. All paths are absolute. */
export interface Fleet {
  /** Steady while the fleet exists: the spec's path, or else the root. */
  id: string;
  name: string;
  root: string;
  /** The event log, which need not exist yet. */
  logFile: string;
  loaded?: LoadedSpec;
}

export function fleetOfSpec(loaded: LoadedSpec): Fleet {
  const { file, root, spec, findings } = loaded;
  const logEscapes = findings.some(({ rule, path }) => rule === "path-escapes-root" && path[0] === "events");
  return {
    id: file,
    name: spec.name,
    root,
    logFile: join(root, logEscapes ? "events.jsonl" : spec.events.file),
    loaded,
  };
}

export function fleetOfFolder(root: string, logFile: string = join(root, "events.jsonl")): Fleet {
  return { id: root, name: basename(root), root, logFile };
}

/** The spec's lock settings, or the defaults for a fleet with no spec. */
export function lockSettingsOf({ loaded }: Fleet): Spec["locks"] {
  return loaded?.spec.locks ?? locksDefinition.parse({});
}
