import { visibleText } from "../../base/visible-text.js";
import { mayRead, mayWrite } from "../access.js";
import type { Piece, Spec } from "../definition.js";
import { agentLabel, filesOf, type Holder, SHARING } from "./diagram.js";
import { mermaidOf } from "./mermaid.js";
import { fieldsOf, requiredOf } from "./schema-changes.js";
import { isNullable, keywordsOf, kindOf, KINDS, sharedName } from "./schema-kind.js";

type Block = string | undefined;

/** The spec as a Markdown page for a design review. The same spec gives the same bytes. */
export function designPage(spec: Spec): string {
  const files = filesOf(spec);
  const holders = files.flatMap((file) => file.holders);
  const { backoffMs, deadlineMs, leaseMs } = spec.locks;

  const blocks: Block[] = [
    `# ${plain(spec.name)}: state design`,
    plain(spec.description),
    `\`\`\`mermaid\n${mermaidOf(spec)}\n\`\`\``,
    "A solid arrow is a write, and a dotted one a read. A writer can always read. Several agents write a contended file.",
    ...section("Agents", [agentsTable(spec, holders)]),
    ...section(
      "State",
      holders.flatMap((holder) => (holder.piece ? pieceBlocks(holder, holder.piece) : [])),
    ),
    ...section("Locks", [
      table(
        ["Contended file", "Writers"],
        files.filter(({ contended }) => contended).map(({ file, writers }) => [file, writers.join(", ")]),
      ),
      `A writer waits ${backoffMs.initial} to ${backoffMs.max} ms between tries for a lock, and gives up after ${deadlineMs} ms. A lock is taken over after ${leaseMs} ms.`,
    ]),
    ...section("Events", eventBlocks(spec)),
    ...section("Memory", [
      table(
        ["Collection", "Remembers", "Writers", "Readers", "Half-life in days"],
        Object.entries(spec.memory).map(([name, { description, writers, readers, halfLifeDays }]) => {
          return [name, description, names(writers), names(readers), halfLifeDays?.toString()];
        }),
      ),
    ]),
    ...section(
      "Shared schemas",
      Object.entries(spec.$defs).flatMap(([name, schema]) => [`### ${plain(name)}`, schemaTable(schema)]),
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function agentsTable(spec: Spec, holders: Holder[]): Block {
  const those = (fits: (holder: Holder) => boolean): string => names(holders.filter(fits).map(({ name }) => name));
  const rows = Object.entries(spec.agents).map(([agent, { description, external }]) => [
    external ? `${agent} (external)` : agent,
    description,
    those((holder) => mayWrite(holder, agent)),
    those((holder) => mayRead(holder, agent) && !mayWrite(holder, agent)),
  ]);
  return table(["Agent", "Role", "Writes", "Only reads"], rows);
}

function pieceBlocks({ name, sharing, writers, readers }: Holder, piece: Piece): Block[] {
  const { file, key, format, concurrency, lifetime, history, initial } = piece;
  const place = key === undefined ? file : `${file}, key ${key}`;
  return [
    `### ${plain(name)}`,
    plain(piece.description),
    table(
      ["File", "Format", "Sharing", "Writers", "Readers", "Concurrency", "Lifetime", "History"],
      [[place, format, SHARING[sharing].label, names(writers), names(readers), concurrency, lifetime, history]],
    ),
    schemaTable(piece.schema),
    initial === undefined ? undefined : `Until the first write: ${plain(JSON.stringify(initial))}`,
  ];
}

function eventBlocks({ events }: Spec): Block[] {
  const extras = Object.entries(events.fields).flatMap(([name, schema]) => schemaRows(schema, name, false));
  return [
    `The log is ${plain(events.file)}.${extras.length > 0 ? " Each event may carry these fields." : ""}`,
    table(SCHEMA_HEADER, extras),
    ...Object.entries(events.types).flatMap(([name, { version, description, schema }]) => [
      `### ${plain(name)}, version ${version}`,
      plain(description),
      schemaTable(schema),
    ]),
  ];
}

const SCHEMA_HEADER = ["Field", "Type", "Required", "Meaning"];

function schemaTable(schema: unknown): Block {
  if (schema === undefined) return undefined;
  const rows = schemaRows(schema, "", true);
  return table(SCHEMA_HEADER, kindOf(schema) === "group" && rows.length > 1 ? rows.slice(1) : rows);
}

function schemaRows(schema: unknown, name: string, required: boolean): Block[][] {
  const { description, items, additionalProperties } = keywordsOf(schema);
  const kind = kindOf(schema);
  const child = (field: string): string => (name ? `${name}.${field}` : field);
  return [
    [
      name || "(the value)",
      typeText(schema),
      required ? "yes" : "no",
      typeof description === "string" ? description : "",
    ],
    ...Object.entries(fieldsOf(schema)).flatMap(([field, inner]) =>
      schemaRows(inner, child(field), requiredOf(schema).includes(field)),
    ),
    ...(kind === "list" && items !== undefined ? schemaRows(items, `${name}[]`, true) : []),
    ...(kind === "map" ? schemaRows(additionalProperties, child("*"), true) : []),
  ];
}

function typeText(schema: unknown): string {
  const kind = kindOf(schema);
  const keywords = keywordsOf(schema);
  if (kind === "custom") return JSON.stringify(schema);
  if (kind === "choice") return `One of ${(keywords.enum as string[]).join(", ")}`;
  const limits = KINDS[kind].limits.filter((limit) => limit in keywords);
  const notes = limits.map((limit) => `${limit} ${JSON.stringify(keywords[limit])}`);
  return [sharedName(schema) ?? KINDS[kind].label, ...(isNullable(schema) ? ["or null"] : []), ...notes].join(", ");
}

function section(title: string, blocks: Block[]): Block[] {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];
}

function table(header: string[], rows: Block[][]): Block {
  if (rows.length === 0) return undefined;
  const lines = [header, header.map(() => "---"), ...rows.map((row) => row.map(plain))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function names(list: string[]): string {
  return list.map(agentLabel).join(", ") || "none";
}

/** A user's text on one line, with nothing in it that Markdown would read as markup. */
function plain(text = ""): string {
  return visibleText(text.replace(/\s+/g, " ").trim())
    .replace(/[\\`*[\]<>|~#&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)/gu, "\\$&")
    .replace(/^(\d*)([-+=]|(?<=\d)[.)](?= |$))/, "$1\\$2");
}
