import { isRecord, type JsonPath } from "../../base/json-tree.js";
import { visibleText } from "../../base/visible-text.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { error, type Problem, quote, removeFix, type RuleContext, valueAt } from "../problem.js";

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

/** Each part of a spec whose keys are the user's names, with the names that it keeps for itself. */
const SECTIONS: { path: JsonPath; reserved: readonly string[] }[] = [
  { path: ["agents"], reserved: [EVERY_AGENT, "(external)", "(fleet)", "(operator)"] },
  { path: ["state"], reserved: [] },
  { path: ["memory"], reserved: [] },
  { path: ["$defs"], reserved: [] },
  { path: ["events", "types"], reserved: BUILT_IN_EVENT_TYPES },
  { path: ["events", "fields"], reserved: BUILT_IN_EVENT_FIELDS },
];

/** Whether this is the place of something that the user names: an agent, a piece, a definition and so on. */
export function isNamed(path: JsonPath): boolean {
  return SECTIONS.some(
    (section) => section.path.length === path.length - 1 && section.path.every((step, index) => step === path[index]),
  );
}

/** Why `name` cannot be a key of the section at `path`, if it cannot. */
export function nameFault(path: JsonPath, name: string): string | undefined {
  if (name.trim() === "") return "A name cannot be empty.";
  if ([...name].length > MAX_NAME_LENGTH) return `A name may have ${MAX_NAME_LENGTH} characters at most.`;
  if (visibleText(name) !== name || /\p{Surrogate}/u.test(name)) return "A name cannot hold control characters.";
  if (name === "__proto__") return '"__proto__" has a meaning of its own in JavaScript. Choose another name.';
  const section = SECTIONS.find((candidate) => candidate.path.join() === path.join());
  return section?.reserved.includes(name) ? `${quote(name)} is built in. Choose another name.` : undefined;
}

export function* invalidName(_spec: Spec, { written }: RuleContext): Iterable<Problem> {
  for (const { path, reserved } of SECTIONS) {
    const section = valueAt(written, path);
    for (const name of isRecord(section) ? Object.keys(section) : []) {
      const fault = nameFault(path, name);
      if (!fault) continue;
      const builtIn = path[0] === "events" && reserved.includes(name);
      const fix = builtIn && removeFix([...path, name], `Remove ${quote(name)}, which needs no declaration`);
      yield { ...error("invalid-name", [...path, name], fault, fix), atKey: true };
    }
  }
}
