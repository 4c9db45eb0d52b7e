import type { Rule } from "../rule.js";
import { handoffCycle } from "./handoff-cycle.js";
import { lostUpdate } from "./lost-update.js";
import { missingField } from "./missing-field.js";
import { outsideWrite } from "./outside-write.js";
import { oversizedEvent } from "./oversized-event.js";
import { ownership } from "./ownership.js";
import { partialRead } from "./partial-read.js";
import { schema } from "./schema.js";
import { staleLock } from "./stale-lock.js";
import { staleRead } from "./stale-read.js";
import { stateLoop } from "./state-loop.js";
import { unfinishedAgent } from "./unfinished-agent.js";
import { unreadableLine } from "./unreadable-line.js";

/** Errors first. Findings are listed in this order. */
export const RULES: readonly Rule[] = [
  partialRead,
  lostUpdate,
  ownership,
  schema,
  staleRead,
  outsideWrite,
  unfinishedAgent,
  staleLock,
  unreadableLine,
  missingField,
  oversizedEvent,
  stateLoop,
  handoffCycle,
];
