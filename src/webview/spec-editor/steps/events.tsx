import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { BUILT_IN_EVENT_FIELDS, BUILT_IN_EVENT_TYPES } from "../../../spec/rules/names.js";
import { Entries } from "../form/entries.js";
import { FoldedFields } from "../form/fields.js";
import { Prose } from "../form/parts.js";
import { shapeAt } from "../form/shape.js";
import type { Page } from "../page.js";

export const eventsStep: Page = {
  id: "events",
  label: "Events",
  heading: "Which fields does every event carry, and which event types are there?",
  why: "After a failure the log is the only witness, and it can only tell you what the agents put in it.",
  Body: Events,
  shows: (path) => path[0] === "events",
  progress: ({ spec: { events } }) => {
    const [fields, types] = [Object.keys(events.fields).length, Object.keys(events.types).length];
    if (fields + types === 0) return { state: "optional", summary: "built-in events only" };
    return { state: "answered", summary: `${countOf(fields, "field")}, ${countOf(types, "type")}` };
  },
};

function Events(): JSX.Element {
  return (
    <>
      <h2>Fields</h2>
      <BuiltIn field="fields" names={BUILT_IN_EVENT_FIELDS} />
      <Entries path={["events", "fields"]} noun="event field" example="model" opensNew />
      <h2>Event types</h2>
      <BuiltIn field="types" names={BUILT_IN_EVENT_TYPES} />
      <Entries
        path={["events", "types"]}
        noun="event type"
        example="tool_called"
        starter={() => ({ version: 1, schema: { type: "object" } })}
        opensNew
      />
      <FoldedFields title="The log's file, retention and dialect" path={["events"]} except={["fields", "types"]} />
    </>
  );
}

function BuiltIn({ field, names }: { field: string; names: string[] }): JSX.Element {
  const builtIn = names.map((name) => `\`${name}\``).join(", ");
  return (
    <p class="muted">
      <Prose text={`${shapeAt(["events", field]).description} Built in: ${builtIn}.`} />
    </p>
  );
}
