import { countOf } from "../../base/quantities.js";
import type { WrittenSpec } from "../../spec/definition.js";
import type { Comment } from "../../spec/infer/commented-text.js";
import { schemaOfShape } from "../../spec/infer/schema-of.js";
import { nameFault } from "../../spec/rules/names.js";
import { type LogFacts, OWN_PATHS } from "./log-facts.js";

type Events = NonNullable<WrittenSpec["events"]>;

/** The spec's `events`, less the log's path and the types that its sections log. */
export function draftEvents(facts: LogFacts, ofSections: readonly string[], comments: Comment[]): Events {
  const fields = [...facts.fields].filter(([name]) => !nameFault(["events", "fields"], name));
  const types = [...facts.types].filter(
    ([name]) => !nameFault(["events", "types"], name) && !ofSections.includes(name),
  );
  for (const [name, { count }] of types) {
    comments.push({ path: ["events", "types", name], text: `Guess: the schema fits ${countOf(count, "event")}.` });
  }
  const map = draftMap(facts, comments);
  return {
    ...(map && { map }),
    ...(fields.length > 0 && {
      fields: Object.fromEntries(fields.map(([name, shape]) => [name, schemaOfShape(shape, facts.sampled)])),
    }),
    ...(types.length > 0 && { types: Object.fromEntries(types.map(([name]) => [name, draftEventType(name, facts)])) }),
  };
}

export function draftEventType(name: string, { types, sampled }: LogFacts): NonNullable<Events["types"]>[string] {
  const seen = types.get(name);
  return seen ? { version: seen.version, schema: schemaOfShape(seen.payload, sampled) } : {};
}

function draftMap({ sources }: LogFacts, comments: Comment[]): Events["map"] {
  const map: NonNullable<Events["map"]> = {};
  let isForeign = false;
  for (const [role, paths] of sources) {
    // The accessors' own fields are read whatever the map says.
    const [path = OWN_PATHS[role], ...others] = [...paths].filter((each) => each !== OWN_PATHS[role]);
    if (others.length === 0 && path !== "") map[role] = path;
    else
      comments.push({
        path: ["events"],
        text: `The ${role} is in one of ${[...paths].join(", ")}, so it is left to detection.`,
      });
    isForeign ||= others.length === 0 && path !== OWN_PATHS[role];
  }
  if (isForeign) comments.push({ path: ["events", "map"], text: "Guess: where this log keeps each field." });
  return isForeign ? map : undefined;
}
