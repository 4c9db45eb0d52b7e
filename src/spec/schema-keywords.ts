import * as z from "zod";

const count = z.int().min(0);
const typeName = z.enum(["object", "array", "string", "number", "integer", "boolean", "null"]);

/** What the text editor completes and explains inside a `schema`. `schema-subset.ts` decides what is accepted. */
export const schemaKeywords: z.ZodType = z.lazy(() => keywords).meta({ id: "schema" });

const keywords = z.union([
  z
    .looseObject({
      type: z.union([typeName, z.array(typeName)]).describe("The kind of value, or a list of the kinds allowed."),
      description: z.string().describe("What the value means. It becomes a doc comment in generated code."),
      title: z.string().describe("A short label. It is not checked."),
      enum: z.array(z.unknown()).describe("The only values allowed."),
      const: z.unknown().describe("The one value allowed."),
      properties: z.record(z.string(), schemaKeywords).describe("An object's fields, each with its schema."),
      required: z.array(z.string()).describe("The fields that must be present."),
      additionalProperties: schemaKeywords.describe("`false` refuses other fields; a schema describes them."),
      propertyNames: schemaKeywords.describe("A schema that every field's name must fit."),
      minProperties: count.describe("The fewest fields allowed."),
      maxProperties: count.describe("The most fields allowed."),
      items: schemaKeywords.describe("The schema of each item in a list."),
      prefixItems: z.array(schemaKeywords).describe("The schemas of a list's first items, by position."),
      minItems: count.describe("The fewest items allowed."),
      maxItems: count.describe("The most items allowed."),
      uniqueItems: z.boolean().describe("Whether the items must all differ."),
      minLength: count.describe("The fewest characters allowed, counted in Unicode code points."),
      maxLength: count.describe("The most characters allowed, counted in Unicode code points."),
      pattern: z.string().describe("A regular expression that must match somewhere in the text."),
      format: z.string().describe("A hint such as `date-time`. It is not checked."),
      minimum: z.number().describe("The lowest number allowed."),
      maximum: z.number().describe("The highest number allowed."),
      exclusiveMinimum: z.number().describe("The number must be above this."),
      exclusiveMaximum: z.number().describe("The number must be below this."),
      multipleOf: z.number().describe("The number must be a multiple of this."),
      anyOf: z.array(schemaKeywords).describe("The value must fit at least one of these."),
      oneOf: z.array(schemaKeywords).describe("The value must fit exactly one of these."),
      allOf: z.array(schemaKeywords).describe("The value must fit all of these."),
      not: schemaKeywords.describe("The value must not fit this."),
      $ref: z.string().describe("`#/$defs/NAME`: a schema from the spec's own `$defs`."),
      default: z.unknown().describe("A hint for readers. It is never filled in; see the piece's `initial`."),
      examples: z.array(z.unknown()).describe("Sample values. They are not checked."),
    })
    .partial(),
  z.boolean(),
]);
