import type { Tool as ListedTool, ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";
import { cutText } from "../base/cut-text.js";
import { likelyName } from "../base/likely-name.js";
import { Refusal } from "../base/refusal.js";
import { getOwn } from "../runtime/typescript/json-value.js";
import { problemText } from "../runtime/typescript/problem.js";
import { compileSchema } from "../runtime/typescript/schema-validator.js";
import type { Recaller } from "./recaller.js";
import type { ServedFleet } from "./served-fleet.js";
import type { Sitting } from "./sitting.js";
import { withSpecSchemas } from "./spec-schemas.js";

export interface CallContext {
  sitting: Sitting;
  recaller: Recaller;
  signal: AbortSignal;
}

/** `reads` changes no state, `adds` only adds to it, and `changes` may replace what is there. */
export type Effect = "reads" | "adds" | "changes";

export interface Tool {
  listing: ListedTool;
  effect: Effect;
  call(args: Record<string, unknown>, context: CallContext): Promise<object>;
}

/** The tools of one subject that a fleet's spec and rights allow. `false` stands for one that they do not. */
export type Toolset = (fleet: ServedFleet) => (Tool | false)[];

type Keys<Shape> = { [Key in keyof Shape]: unknown };

interface Definition<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  input: Input;
  /** What the spec says of some of the arguments. It is only shown: the tool or the runtime checks the values. */
  schemas?: { [Name in keyof Input]?: unknown };
  output: Output;
  run(args: z.output<z.ZodObject<Input>>, context: CallContext): Promise<Keys<z.output<z.ZodObject<Output>>>>;
}

const ANNOTATIONS: Record<Effect, ToolAnnotations> = {
  reads: { readOnlyHint: true, openWorldHint: false },
  adds: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  changes: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false },
};

export function defineTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  { manifest }: ServedFleet,
  definition: Definition<Input, Output>,
): Tool {
  const { name, title, description, effect, input, schemas = {}, output } = definition;
  const own = jsonSchemaOf(z.strictObject(input));
  const inputSchema = withSpecSchemas(own, schemas, manifest.$defs);
  const outputSchema = jsonSchemaOf(z.looseObject(output));
  return {
    listing: { name, title, description, inputSchema, outputSchema, annotations: { title, ...ANNOTATIONS[effect] } },
    effect,
    call: (args, context) => definition.run(checked(name, args, own) as z.output<z.ZodObject<Input>>, context),
  };
}

/** Shows the model the names to choose from. Another is left for the tool to refuse, which can say why. */
export function oneOf(names: readonly string[]): object {
  return { type: "string", ...(names.length > 0 && { enum: [...names] }) };
}

function jsonSchemaOf(shape: z.ZodObject): ListedTool["inputSchema"] {
  const { $schema, ...schema } = z.toJSONSchema(shape, {
    io: "input",
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema as ListedTool["inputSchema"];
}

/** The runtime's validator speaks for the arguments too, so that a model gets all its feedback in one voice. */
function checked(tool: string, given: Record<string, unknown>, schema: ListedTool["inputSchema"]): unknown {
  const properties = (schema.properties ?? {}) as Record<string, Record<string, unknown>>;
  const isTyped = (name: string): boolean => getOwn(properties, name)?.type !== undefined;
  // Some models give null for each argument that they mean to leave out.
  const args = Object.fromEntries(Object.entries(given).filter(([name, value]) => value !== null || !isTyped(name)));
  const unknown = Object.keys(args).filter((name) => !Object.hasOwn(properties, name));
  const problems = [
    ...compileSchema({ properties, required: schema.required ?? [] })(args).map(problemText),
    ...unknown.slice(0, 5).map((name) => unknownArgument(name, Object.keys(properties))),
  ];
  if (problems.length === 0) return args;
  const lines = problems.map((problem) => `- ${problem}`);
  throw new Refusal([`The arguments of ${tool} were refused:`, ...lines, "Correct them and call it again."].join("\n"));
}

function unknownArgument(name: string, known: string[]): string {
  const likely = likelyName(name, known);
  const advice = likely ? `Did you mean ${likely}?` : `It takes: ${known.join(", ") || "none"}.`;
  return `${JSON.stringify(cutText(name, 80))} is not one of its arguments. ${advice}`;
}
