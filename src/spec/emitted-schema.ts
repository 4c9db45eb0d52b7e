import * as z from "zod";
import { specDefinition } from "./definition.js";
import { schemaKeywords } from "./schema-keywords.js";

// Draft 7 is the newest that VS Code's JSON support follows in full.
const OPTIONS = { target: "draft-7", io: "input", unrepresentable: "any" } as const;

/** The spec's own JSON Schema: the content of `schemas/state-spec.schema.json`, and what drives the editor's forms. */
export function emittedSpecSchema(): Record<string, unknown> {
  return {
    ...z.toJSONSchema(specDefinition, OPTIONS),
    allowComments: true,
    allowTrailingCommas: true,
    // Inside another schema, one with an id is emitted as a definition of that name.
    definitions: z.toJSONSchema(z.array(schemaKeywords), OPTIONS).definitions,
  };
}
