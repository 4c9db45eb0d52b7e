import { mayRead, mayWrite } from "../access.js";
import type { Piece, Spec } from "../definition.js";
import { memoryFile } from "../sections/memory.js";
import { coordinationBlocks } from "./coordination-page.js";
import { filesOf, type Holder, SHARING } from "./diagram.js";
import { type Block, mermaidBlock, names, plain, section, table } from "./markdown.js";
import { mermaidOf } from "./mermaid.js";
import { SCHEMA_HEADER, schemaRows, schemaTable } from "./schema-table.js";

/** The spec as a Markdown page for a design review. The same spec gives the same bytes. */
export function designPage(spec: Spec): string {
  const files = filesOf(spec);
  const holders = files.flatMap((file) => file.holders);
  const { backoffMs, deadlineMs, leaseMs } = spec.locks;

  const blocks: Block[] = [
    `# ${plain(spec.name)}: state design`,
    plain(spec.description),
    mermaidBlock(mermaidOf(spec)),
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
    ...section("Memory", [memoryTable(spec)]),
    ...coordinationBlocks(spec),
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

function memoryTable({ memory }: Spec): Block {
  const rows = Object.entries(memory).map(([name, collection]) => {
    const { description, writers, readers, halfLifeDays, pieces, model, endpoint } = collection;
    const embedder = endpoint ? `${model} at ${endpoint.url}` : model;
    const place = memoryFile(name, collection);
    return [
      name,
      description,
      names(writers),
      names(readers),
      halfLifeDays?.toString(),
      place,
      pieces.join(", "),
      embedder,
    ];
  });
  return table(
    ["Collection", "Remembers", "Writers", "Readers", "Half-life in days", "File", "Indexes", "Model"],
    rows,
  );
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
