import * as z from "zod";
import type { JsonPath } from "../../base/json-tree.js";
import { visibleText } from "../../base/visible-text.js";
import { isImplied } from "../../runtime/typescript/manifest.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { definitionAt, placesIn } from "../places.js";
import { error, type Problem, quote, removeFix, renameFix, type RuleContext, valueAt } from "../problem.js";
import { reservedEventTypes } from "../sections/sections.js";

export const MAX_NAME_LENGTH = 64;
export const BUILT_IN_EVENT_TYPES = ["started", "completed", "failed", "state_read", "state_written", "state_appended"];
export const BUILT_IN_EVENT_FIELDS = [
  "timestamp",
  "agent_id",
  "run_id",
  "event_type",
  "payload",
  "event_id",
  "invocation_id",
  "event_version",
  "attachments",
];

/** The names that a part of the spec keeps for itself, by its path. */
const RESERVED = new Map([
  ["agents", [EVERY_AGENT, "(external)", "(fleet)", "(operator)"]],
  ["events,types", BUILT_IN_EVENT_TYPES],
  ["events,fields", BUILT_IN_EVENT_FIELDS],
]);

/** Whether this is the place of something that the user names: an agent, a piece, a definition and so on. */
export function isNamed(path: JsonPath): boolean {
  return definitionAt(path.slice(0, -1)) instanceof z.ZodRecord;
}

/** Why `name` cannot be a key of the section at `path`, if it cannot. */
export function nameFault(path: JsonPath, name: string): string | undefined {
  if (name.trim() === "") return "A name cannot be empty.";
  if ([...name].length > MAX_NAME_LENGTH) return `A name may have ${MAX_NAME_LENGTH} characters at most.`;
  if (visibleText(name) !== name || /\p{Surrogate}/u.test(name)) return "A name cannot hold control characters.";
  if (name === "__proto__") return '"__proto__" has a meaning of its own in JavaScript. Choose another name.';
  if (path.join() === "state" && isImplied(name)) return "Only the pieces of tasks, memory and the like start with @.";
  return RESERVED.get(path.join())?.includes(name) ? `${quote(name)} is built in. Choose another name.` : undefined;
}

export function* invalidName(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  const logged = reservedEventTypes(spec);
  for (const { path } of placesIn(written, "name")) {
    const [owner, name] = [path.slice(0, -1), String(path.at(-1))];
    const isLogged = owner.join() === "events,types" && logged.includes(name);
    const fault = isLogged
      ? `The accessors log ${quote(name)} for a section that this spec has. Choose another name.`
      : nameFault(owner, name);
    if (!fault) continue;
    const builtIn = owner[0] === "events" && (isLogged || RESERVED.get(owner.join())?.includes(name));
    const plain = name.replace(/^@+/, "");
    const isFree = !nameFault(owner, plain) && valueAt(written, [...owner, plain]) === undefined;
    const problem = error(
      "invalid-name",
      path,
      fault,
      builtIn && removeFix(path, `Remove ${quote(name)}, which needs no declaration`),
      isFree && renameFix(path, plain),
    );
    yield { ...problem, atKey: true };
  }
}
