import type { Rule } from "../problem.js";
import { multiWriterUnlocked, noReader, noWriter, unknownAgent, unusedAgent } from "./access.js";
import { conflictingFields, unsafeReset } from "./combinations.js";
import { invalidName } from "./names.js";
import { pathCollision } from "./path-collision.js";
import { invalidPath } from "./paths.js";

export const rules: readonly Rule[] = [
  invalidName,
  unknownAgent,
  multiWriterUnlocked,
  invalidPath,
  pathCollision,
  conflictingFields,
  unsafeReset,
  noWriter,
  noReader,
  unusedAgent,
];
