import { command, type Feature } from "../feature.js";
import { draftSpec } from "./draft-spec.js";
import { DriftProblems } from "./drift-problems.js";
import { SchemaProblems } from "./schema-problems.js";

/** What joins a spec to the disk: drafting one from a folder, and showing where the two have come apart. */
export const drift: Feature = ({ fleets }) => [
  command("fleetState.draftSpec", (argument?: unknown) => draftSpec(argument, fleets)),
  new DriftProblems(fleets),
  new SchemaProblems(fleets),
];
