import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import type { Generation } from "../language.js";
import type { TypeNames } from "../type-names.js";
import { docComment, propertyName } from "./source-text.js";
import type { ValueTypes } from "./value-types.js";

const MAX_NAMED_WRITERS = 3;

const ERRORS = [
  "CorruptStateError",
  "FleetError",
  "HistoryUnavailableError",
  "LockTimeoutError",
  "MissingStateError",
  "NewerFormatError",
  "OwnershipError",
  "PartialStateError",
  "RunSupersededError",
  "StateValidationError",
  "UsageError",
  "VersionConflictError",
  "WaitTimeoutError",
];

/** What `index.ts` exports or `types.ts` relies on, which no name of the spec's may take. */
export const RESERVED_NAMES = [
  ...ERRORS,
  "AgentName",
  "AgentStates",
  "EventFields",
  "EventPayloads",
  "Fleet",
  "FleetOptions",
  "Me",
  "RolledBack",
  "RunSummary",
  "Uint8Array",
  "Record",
];

/** The part that people read: which agent sees which pieces, with which calls. */
export function indexSource(
  { spec, manifest }: Generation,
  types: ValueTypes,
  names: TypeNames,
  imports: (module: string) => string,
): string {
  const views = new Map(manifest.agents.map((agent) => [agent, names.claim(agent, "State")]));
  const about = (agent: string): string | undefined => spec.agents[agent]?.description;

  const stateInterfaces = [...views].map(([agent, view]) => {
    const members = manifest.pieces
      .filter((piece) => piece.readers.includes(agent))
      .map((piece) => {
        const type = accessorType(piece, `types.${types.pieces.get(piece.name)}`, agent);
        return member(piece.name, type, [spec.state[piece.name]?.description, whereabouts(piece)], "readonly ");
      });
    return docComment([about(agent)]) + objectType(view, members, "Record<never, never>");
  });
  const agents = [...views].map(([agent, view]) => member(agent, view, [about(agent)]));
  const payloads = [...types.payloads].map(([name, type]) =>
    member(name, `types.${type}`, [spec.events.types[name]?.description]),
  );
  const fields = [...types.fields].map(([name, type]) => `  ${propertyName(name)}?: types.${type} | undefined;\n`);
  // An import that nothing uses is an error under `noUnusedLocals`.
  const usesTypes = payloads.length + fields.length > 0 || manifest.pieces.some((piece) => piece.readers.length > 0);

  return `import { manifest, origin } from ${imports("manifest")};
import type * as api from ${imports("runtime/api")};
import { openGenerated } from ${imports("runtime/open-generated")};
${usesTypes ? `import type * as types from ${imports("types")};\n` : ""}
export {
${ERRORS.map((name) => `  ${name},\n`).join("")}} from ${imports("runtime/errors")};
export * from ${imports("types")};

${[
  ...stateInterfaces,
  objectType("AgentStates", agents, "Record<never, never>"),
  objectType("EventPayloads", payloads, "Record<string, unknown>"),
  objectType("EventFields", fields, "Record<string, never>"),
].join("\n")}
export type AgentName = keyof AgentStates;
export type FleetOptions = api.FleetOptions;
export type RunSummary = api.RunSummary;
export type RolledBack = api.RolledBack;
export type Fleet = api.FleetHandle<AgentStates, EventPayloads, EventFields>;
/** What an agent's \`run\` hands to its callback. */
export type Me<Name extends AgentName> = api.Invocation<AgentStates[Name], EventPayloads>;

${docComment([`Opens the state of ${spec.name}.`, spec.description])}export function openFleet(options?: FleetOptions): Fleet {
  return openGenerated<Fleet>(manifest, origin, options);
}
`;
}

function accessorType(piece: PieceManifest, value: string, agent: string): string {
  const readable = `api.ReadablePiece<${value}${piece.concurrency === "append-only" ? "[]" : ""}>`;
  const writable = {
    "read-only": readable,
    "single-writer": `api.SingleWriterPiece<${value}>`,
    locked: `api.LockedPiece<${value}${piece.initial === undefined ? `, ${value} | undefined` : ""}>`,
    versioned: `api.VersionedPiece<${value}>`,
    "append-only": `api.AppendOnlyPiece<${value}>`,
  };
  const unwritable = piece.restorers?.includes(agent) ? `api.RestorablePiece<${value}>` : readable;
  const type = piece.writers.includes(agent) ? writable[piece.concurrency] : unwritable;
  return piece.file.includes("{name}") ? `api.Collection<${type}>` : type;
}

function whereabouts({ file, key, writers }: PieceManifest): string {
  const place = key === undefined ? `\`${file}\`` : `The key \`${key}\` of \`${file}\``;
  if (writers.length === 0) return `${place}, which no agent writes.`;
  return `${place}, written by ${writers.length > MAX_NAMED_WRITERS ? `${writers.length} agents` : writers.join(", ")}.`;
}

function member(name: string, type: string, paragraphs: (string | undefined)[], modifier = ""): string {
  return `${docComment(paragraphs, "  ")}  ${modifier}${propertyName(name)}: ${type};\n`;
}

function objectType(name: string, members: string[], ifEmpty: string): string {
  return members.length > 0
    ? `export interface ${name} {\n${members.join("")}}\n`
    : `export type ${name} = ${ifEmpty};\n`;
}
