import { isImplied, type PieceManifest } from "../../runtime/typescript/manifest.js";
import { errorsOf, RESULT_TYPES } from "../exported-names.js";
import { whereabouts } from "../whereabouts.js";
import type { Generation } from "../language.js";
import type { TypeNames } from "../type-names.js";
import { sectionTypes } from "./section-types.js";
import { docComment, propertyName } from "./source-text.js";
import type { ValueTypes } from "./value-types.js";

/** Beside the shared names, what `index.ts` declares or `types.ts` relies on, which no name of the spec's may take. */
export const RESERVED_NAMES = [
  "AgentMembers",
  "AgentName",
  "AgentStates",
  "EventPayloads",
  "FleetOptions",
  "Me",
  "StartedMe",
  "Uint8Array",
  "Record",
];

/** The part that people read: which agent sees which pieces, with which calls. */
export function indexSource(
  generation: Generation,
  types: ValueTypes,
  names: TypeNames,
  imports: (module: string) => string,
): string {
  const { spec, manifest } = generation;
  const pieces = manifest.pieces.filter(({ name }) => !isImplied(name));
  const views = new Map(manifest.agents.map((agent) => [agent, names.claim(agent, "State")]));
  const about = (agent: string): string | undefined => spec.agents[agent]?.description;

  const stateInterfaces = [...views].map(([agent, view]) => {
    const members = pieces
      .filter((piece) => piece.readers.includes(agent))
      .map((piece) => {
        const type = accessorType(piece, `types.${types.pieces.get(piece.name)}`, agent);
        return member(piece.name, type, [spec.state[piece.name]?.description, whereabouts(piece)], "readonly ");
      });
    return `${docComment([about(agent)])}export ${objectType(view, members, "Record<never, never>")}`;
  });
  const agents = [...views].map(([agent, view]) => member(agent, view, [about(agent)]));
  const payloads = [...types.payloads].map(([name, type]) =>
    member(name, `types.${type}`, [spec.events.types[name]?.description]),
  );
  const fields = [...types.fields].map(([name, type]) => `  ${propertyName(name)}?: types.${type} | undefined;\n`);
  const sections = sectionTypes(generation, types, names, imports);
  const hasMembers = sections.layers.length > 0;
  const listed = (names: string[], module: string): string =>
    `{\n${names.map((name) => `  ${name},\n`).join("")}} from ${imports(`runtime/${module}`)};\n`;
  const errors = errorsOf(spec).map(({ module, names }) => `export ${listed(names, module)}`);
  const results = listed([...RESULT_TYPES.ofPieces, ...RESULT_TYPES.ofRuns].sort(), "api");
  const invocation = (type: string): string =>
    `api.${type}<AgentStates[Name], EventPayloads>${hasMembers ? " & AgentMembers[Name]" : ""}`;
  // An import that nothing uses is an error under `noUnusedLocals`.
  const usesTypes =
    sections.usesTypes || payloads.length + fields.length > 0 || pieces.some((piece) => piece.readers.length > 0);

  return `import { manifest, origin } from ${imports("manifest")};
import type * as api from ${imports("runtime/api")};
import { openGenerated } from ${imports("runtime/open-generated")};
${sections.imports}${usesTypes ? `import type * as types from ${imports("types")};\n` : ""}
${errors.join("")}export type ${results}export * from ${imports("types")};

${[
  ...stateInterfaces,
  objectType("AgentStates", agents, "Record<never, never>"),
  "export " + objectType("EventPayloads", payloads, "Record<string, unknown>"),
  "export " + objectType("EventFields", fields, "Record<string, never>"),
  ...sections.declarations,
].join("\n")}
export type AgentName = keyof AgentStates;
export type FleetOptions = api.FleetOptions;
export type Fleet = api.FleetHandle<AgentStates, EventPayloads, EventFields${hasMembers ? ", AgentMembers" : ""}>;
/** What an agent's \`run\` hands to its callback. */
export type Me<Name extends AgentName> = ${invocation("Invocation")};
/** What an agent's \`start\` gives. */
export type StartedMe<Name extends AgentName> = ${invocation("StartedInvocation")};

${docComment([`Opens the state of ${spec.name}.`, spec.description])}export function openFleet(options?: FleetOptions): Fleet {
  return openGenerated<Fleet>(manifest, origin, [${sections.layers.join(", ")}], options);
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

function member(name: string, type: string, paragraphs: (string | undefined)[], modifier = ""): string {
  return `${docComment(paragraphs, "  ")}  ${modifier}${propertyName(name)}: ${type};\n`;
}

function objectType(name: string, members: string[], ifEmpty: string): string {
  return members.length > 0 ? `interface ${name} {\n${members.join("")}}\n` : `type ${name} = ${ifEmpty};\n`;
}
