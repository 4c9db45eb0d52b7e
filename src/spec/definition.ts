import * as z from "zod";
import { agentNames, choice, EVERY_AGENT, jsonSchema, lifetime, milliseconds, text } from "./definition-parts.js";
import { handoffsDefinition } from "./sections/handoffs.js";
import { knowledgeDefinition } from "./sections/knowledge.js";
import { memoryDefinition } from "./sections/memory.js";
import { phasesDefinition } from "./sections/phases.js";
import { tasksDefinition } from "./sections/tasks.js";

export { EVERY_AGENT, type JsonSchema } from "./definition-parts.js";

export const SPEC_VERSION = 1;

const dottedPath = (role: string): z.ZodOptional<z.ZodString> =>
  text.optional().describe(`The dotted path of ${role} in each record.`);

const agentDefinition = z.strictObject({
  description: z.string().optional().describe("What this role does. It becomes a doc comment in generated code."),
  external: z
    .boolean()
    .default(false)
    .describe("This agent does not use the accessors yet, so its writes are not reported as outside writes."),
  mayRollback: z
    .boolean()
    .default(false)
    .describe(
      "This agent may roll back pieces that others write, as an orchestrator does. It cannot write new values.",
    ),
});

export const pieceDefinition = z.strictObject({
  description: z.string().optional().describe("What this piece holds. It becomes a doc comment in generated code."),
  file: text.describe(
    "Its path inside the root. `{run}` stands for the run's id, and `{name}` makes it a collection of files.",
  ),
  key: z
    .string()
    .optional()
    .describe("Makes the piece one top-level key of the file, which other pieces may share. Unknown keys are kept."),
  format: choice({
    json: "A JSON value, checked against the schema.",
    text: "UTF-8 text, such as Markdown.",
    binary: "Bytes, such as an image.",
  })
    .default("json")
    .describe("What the file holds."),
  schema: jsonSchema(
    "The JSON Schema (2020-12) that every write must fit. For an append-only piece it describes one record.",
  ).optional(),
  initial: z.unknown().optional().describe("The value that readers get until the first write."),
  writers: agentNames.default([]).describe('The agents that may write it, or `["*"]` for all.'),
  readers: agentNames
    .default([EVERY_AGENT])
    .describe('The agents that may read it, or `["*"]` for all. A writer can always read.'),
  concurrency: choice({
    "read-only": "No agent writes it.",
    "single-writer": "One role writes it, by `write` or `update`.",
    locked: "Several roles write it, by `update` alone, so that no change is lost.",
    versioned: "Several roles write it, by `write` with `ifVersion`. A write based on an old version is refused.",
    "append-only": "JSON Lines, to which any of its writers adds records by `append`.",
  }).describe("How writes are kept from overwriting each other."),
  lifetime: lifetime.default("persistent").describe("How long its value lasts. `{run}` in the path implies `run`."),
  history: choice({
    full: "Every revision can be replayed, compared and restored.",
    hashes: "Values stay out of the log and the blobs: for secrets and bulk.",
  })
    .default("full")
    .describe("What history keeps. A file keeps only hashes if any of its pieces asks for that."),
});

const eventTypeDefinition = z.strictObject({
  description: z.string().optional().describe("When this event is emitted."),
  version: z.int().min(1).default(1).describe("Raise it when the payload changes shape, so old events stay readable."),
  schema: jsonSchema("The JSON Schema that the payload must fit.").optional(),
});

const eventsDefinition = z.strictObject({
  file: text.default("events.jsonl").describe("The log's path inside the root."),
  fields: z
    .record(z.string(), jsonSchema("The JSON Schema of this field."))
    .default({})
    .describe("Optional extras on each event, such as the model's name. An agent sets them when it starts."),
  types: z
    .record(z.string(), eventTypeDefinition.describe("An event type."))
    .default({})
    .describe("The event types that agents emit, beside the built-in ones."),
  retention: z
    .strictObject({
      rotateAtMegabytes: z.number().positive().optional().describe("The size past which the log is rotated."),
      keepDays: z.number().positive().optional().describe("How long events are kept."),
    })
    .optional()
    .describe("How much history to keep. Without it, nothing is ever deleted."),
  map: z
    .strictObject({
      time: dottedPath("the time"),
      agent: dottedPath("the agent"),
      run: dottedPath("the run's id"),
      type: dottedPath("the event's type"),
      payload: dottedPath("the payload"),
    })
    .optional()
    .describe("Where to find each field in a log of another dialect. What is left out is detected."),
});

export const locksDefinition = z.strictObject({
  backoffMs: z
    .strictObject({
      initial: milliseconds.default(1).describe("The first wait, in milliseconds."),
      max: milliseconds.default(32).describe("The longest wait, in milliseconds."),
    })
    .prefault({})
    .describe("The wait between tries for a lock. It doubles each time, with jitter."),
  deadlineMs: milliseconds.default(15_000).describe("How long a writer waits before it gets `LockTimeoutError`."),
  leaseMs: milliseconds.default(2000).describe("How long a lock may be held before another writer takes it over."),
  sync: z.boolean().default(false).describe("Flush each commit to disk, so that it also survives a power loss."),
  foreign: choice({ flock: "They use `flock`, as Python's filelock does. Only Python accessors can write." })
    .optional()
    .describe("The kind of lock held by agents that do not use the accessors, if it is not a directory or a new file."),
});

export const targetDefinition = z.strictObject({
  language: choice({
    typescript: "TypeScript that imports only zod and Node.",
    python: "Python that imports only pydantic and the standard library.",
  }).describe("The language of the accessors."),
  out: text.describe("The folder to write, relative to the spec."),
  importExtension: choice({
    js: "`./x.js`: for Node's module resolution and for bundlers.",
    ts: "`./x.ts`: for running TypeScript as it is.",
    none: "`./x`: for CommonJS and for bundlers.",
  })
    .optional()
    .describe("How TypeScript output ends its own imports. The default is `js`."),
});

export const specDefinition = z
  .strictObject({
    $schema: z.string().optional().describe("This file's JSON Schema, for editors that lack the extension."),
    specVersion: z.literal(SPEC_VERSION).describe("The version of the spec format."),
    name: text.describe("The fleet's name."),
    description: z.string().optional().describe("What the fleet does."),
    root: text.default(".").describe("The state folder, relative to the spec. Every `file` stays inside it."),
    agents: z
      .record(z.string(), agentDefinition.describe("A role. Many processes may play it."))
      .default({})
      .describe("The roles in the fleet."),
    state: z
      .record(z.string(), pieceDefinition.describe("A piece of state."))
      .default({})
      .describe("What must outlive one agent, where it is kept, and who may touch it."),
    events: eventsDefinition.prefault({}).describe("The append-only log of what agents did."),
    locks: locksDefinition.prefault({}).describe("How writers wait for each other. The defaults suit most fleets."),
    memory: z
      .record(z.string(), memoryDefinition.describe("A collection of memories."))
      .default({})
      .describe("Knowledge that builds up across runs, instead of being overwritten by each."),
    tasks: tasksDefinition.optional().describe("A board of tasks that agents claim. `{}` gives the defaults."),
    knowledge: knowledgeDefinition
      .optional()
      .describe("A graph of facts that all runs share, with a way to settle conflicts. `{}` gives the defaults."),
    phases: phasesDefinition.optional().describe("A state machine for the whole fleet. `{}` gives the defaults."),
    handoffs: handoffsDefinition
      .optional()
      .describe("Work passed from one agent to another, in packets that fit a budget. `{}` gives the defaults."),
    $defs: z
      .record(z.string(), jsonSchema("A shared schema."))
      .default({})
      .describe('Schemas that others use by `{ "$ref": "#/$defs/NAME" }`.'),
    generate: z
      .array(targetDefinition.describe("One folder of accessors."))
      .default([])
      .describe("The accessors to generate."),
  })
  .meta({ title: "Fleet State spec", description: "The state that a fleet of agents shares." });

/** A spec with its defaults filled in. */
export type Spec = z.output<typeof specDefinition>;
/** A spec as it is written. */
export type WrittenSpec = z.input<typeof specDefinition>;
export type Piece = z.output<typeof pieceDefinition>;
export type Target = z.output<typeof targetDefinition>;
