import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Refusal } from "../../base/refusal.js";
import { type Subject, subjectOfFleet, subjectsOfLogs } from "../../fleet/diagnosis/subject.js";
import { fleetOfFolder, fleetOfSpec } from "../../fleet/fleet.js";
import { orNothing } from "../../base/or-nothing.js";
import { findLogs } from "../../log/find-logs.js";
import { isSpecFile } from "../../spec/spec-file.js";
import type { GlobalOptions } from "../command.js";
import type { MapOption } from "../log/map-option.js";
import { optionalSpecOf, rootOption } from "../spec-of.js";

/** What a path stands for: a spec's fleet if it is that fleet's folder or log, and else the logs in it. */
export function subjectsOf(path: string | undefined, options: GlobalOptions & MapOption): Subject[] {
  const { map } = options;
  return subjectsAt(path, options).map((subject) =>
    map ? { ...subject, mapping: { ...subject.mapping, ...map } } : subject,
  );
}

function subjectsAt(path: string | undefined, options: GlobalOptions): Subject[] {
  const given = path === undefined ? undefined : resolve(path);
  if (given !== undefined && !existsSync(given)) {
    throw new Refusal(`${given} does not exist. Give a log, or a folder that holds one.`);
  }
  if (given !== undefined && isSpecFile(given)) return subjectsAt(undefined, { ...options, spec: given });
  const isLog = given !== undefined && !statSync(given).isDirectory();
  const folder = given === undefined ? process.cwd() : isLog ? dirname(given) : given;

  const loaded =
    isLog && !options.spec ? orNothing(() => optionalSpecOf(options, folder)) : optionalSpecOf(options, folder);
  const fleet = loaded && fleetOfSpec(loaded);
  if (fleet && (given === undefined || [fleet.root, fleet.logFile, dirname(fleet.id)].includes(given))) {
    if (!existsSync(fleet.root))
      throw new Refusal(`The state folder ${fleet.root} does not exist. Run the fleet first.`);
    return [subjectOfFleet(fleet)];
  }
  // A spec that is named describes whatever it is used on, such as a copy of a fleet's folder.
  if (loaded && options.spec) {
    const copy = fleetOfSpec({ ...loaded, root: rootOption(options) ?? folder });
    return [subjectOfFleet(copy, isLog || !existsSync(copy.logFile) ? findLogs(given!) : undefined)];
  }
  return withoutSpec(given ?? rootOption(options) ?? folder);
}

function withoutSpec(path: string): Subject[] {
  const bare = subjectOfFleet(fleetOfFolder(path));
  // A fleet that keeps no log can still have stale locks.
  if (existsSync(resolve(path, "state.json")) && !orNothing(() => findLogs(path))) {
    return [{ ...bare, notes: [`${path} holds no event log, so only its files and locks are checked.`] }];
  }
  const subjects = subjectsOfLogs(findLogs(path));
  // The files that `logs/*.jsonl` name lie in the folder that was given.
  const [only] = subjects;
  return subjects.length === 1 && statSync(path).isDirectory()
    ? [subjectOfFleet(fleetOfFolder(path, only!.logs[0]), only!.logs)]
    : subjects;
}
