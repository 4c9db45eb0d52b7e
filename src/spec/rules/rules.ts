import { bodyInPayload } from "../advice/body-in-payload.js";
import { mixedConcerns } from "../advice/mixed-concerns.js";
import { needlessLock } from "../advice/needless-lock.js";
import { overwrittenKnowledge } from "../advice/overwritten-knowledge.js";
import { secretInHistory } from "../advice/secret-in-history.js";
import type { Rule } from "../problem.js";
import { sections } from "../sections/sections.js";
import { multiWriterUnlocked, noReader, noWriter, unknownAgent, unusedAgent } from "./access.js";
import { conflictingFields, unsafeReset } from "./combinations.js";
import { initialInvalid } from "./initial-invalid.js";
import { invalidName } from "./names.js";
import { pathCollision } from "./path-collision.js";
import { invalidPath } from "./paths.js";
import { unsupportedSchema } from "./unsupported-schema.js";

export const rules: readonly Rule[] = [
  invalidName,
  unknownAgent,
  multiWriterUnlocked,
  invalidPath,
  pathCollision,
  conflictingFields,
  unsupportedSchema,
  initialInvalid,
  unsafeReset,
  noWriter,
  noReader,
  unusedAgent,
  ...sections.flatMap((section) => section.rules),

  mixedConcerns,
  bodyInPayload,
  secretInHistory,
  overwrittenKnowledge,
  needlessLock,
];
