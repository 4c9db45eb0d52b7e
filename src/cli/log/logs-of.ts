import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

import { orNothing } from "../../base/or-nothing.js";
import { findLogs } from "../../log/find-logs.js";
import type { FieldMapping, LogOptions } from "../../log/log-types.js";
import { findSpec } from "../../spec/find-spec.js";
import type { GlobalOptions } from "../command.js";
import type { MapOption } from "./map-option.js";

export interface LogCommandOptions extends GlobalOptions, MapOption {
  follow?: boolean;
}

/** The logs that a command's paths stand for, or else the fleet's, with the spec's mapping where it describes them. */
export async function logsOf(paths: string[], options: LogCommandOptions): Promise<LogOptions> {
  const given = paths.map((path) => resolve(path));
  const fleet = given.length <= 1 ? await fleetLog(options, given[0]) : undefined;
  if (fleet?.isMeant) return { paths: [fleet.log], root: fleet.root, mapping: { ...fleet.mapping, ...options.map } };

  const places = given.length > 0 ? given : [resolve(options.root ?? (process.env.FLEET_ROOT || "."))];
  return {
    paths: places.flatMap((place) => (options.follow ? logsToAwait(place) : findLogs(place))),
    mapping: { ...(options.spec === undefined ? {} : fleet?.mapping), ...options.map },
  };
}

/** A log that is followed need not exist yet. */
function logsToAwait(place: string): string[] {
  if (!existsSync(place)) return [place];
  return orNothing(() => findLogs(place)) ?? [join(place, "events.jsonl")];
}

interface FleetLog {
  log: string;
  root: string;
  mapping: FieldMapping | undefined;
  /** No path was given, or the path is this log or its fleet's folder. */
  isMeant: boolean;
}

async function fleetLog(options: GlobalOptions, path: string | undefined): Promise<FleetLog | undefined> {
  const folder =
    path === undefined ? process.cwd() : orNothing(() => statSync(path).isDirectory()) ? path : dirname(path);
  const isOptional = path !== undefined && options.spec === undefined;
  const file = options.spec ?? (isOptional ? orNothing(() => findSpec(folder)) : findSpec(folder));
  if (file === undefined) return undefined;
  // Loading the spec's parser takes as long as indexing 100,000 events.
  const [{ optionalSpecOf }, { requireValid }] = await Promise.all([
    import("../spec-of.js"),
    import("../../spec/spec-file.js"),
  ]);
  const loaded = isOptional ? orNothing(() => optionalSpecOf(options, folder)) : optionalSpecOf(options, folder);
  if (!loaded) return undefined;

  const { root, spec, findings } = loaded;
  const log = resolve(root, spec.events.file);
  // Other mistakes in a spec must not keep anybody from the log.
  const aboutLog = findings.filter(
    (finding) => finding.rule === "syntax" || finding.path[0] === "events" || finding.path[0] === "root",
  );
  if (path !== undefined && path !== log && !(existsSync(log) && [root, dirname(loaded.file)].includes(path))) {
    return { log, root, mapping: spec.events.map, isMeant: false };
  }
  if (path !== log) requireValid({ ...loaded, findings: aboutLog });
  return { log, root, mapping: spec.events.map, isMeant: true };
}
