// One tool for each piece that the agent may write, so that its schema is the tool's own.
import * as z from "zod";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import { StateValidationError } from "../../runtime/typescript/errors.js";
import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import type { ServedFleet } from "../served-fleet.js";
import { defineTool, type Tool, type Toolset } from "../tool.js";
import { accessorOf, ifVersion, isCollection, labelInput, memberName, writtenOutput } from "./piece-arguments.js";

/** Clients put the server's name before a tool's, and models take 64 characters in all. */
const MAX_PLAIN_LENGTH = 28;
const HASH_LENGTH = 8;

export const stateWriteTools: Toolset = (fleet) =>
  fleet.pieces
    .filter(({ name }) => fleet.may("write", name))
    .map((piece) => (piece.concurrency === "append-only" ? appendTool(fleet, piece) : writeTool(fleet, piece)));

/** It depends on the piece's name alone, so that a client's approval of a tool never passes to another piece. */
function suffixOf({ name }: PieceManifest): string {
  if (/^[\w-]+$/.test(name) && name.length <= MAX_PLAIN_LENGTH) return name;
  const plain = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "_");
  const start = plain.slice(0, MAX_PLAIN_LENGTH - HASH_LENGTH - 1).replace(/_+$/, "");
  return `${start}_${contentHash(name).slice(0, HASH_LENGTH)}`;
}

function nameInput(piece: PieceManifest): { name: z.ZodString } {
  return (isCollection(piece) ? { name: memberName } : {}) as { name: z.ZodString };
}

function writeTool(fleet: ServedFleet, piece: PieceManifest): Tool {
  const isShared = piece.concurrency !== "single-writer";
  const advice = isShared && "Others write it too: read it first, and give the version that you read as ifVersion.";
  return defineTool(fleet, {
    name: `state_write_${suffixOf(piece)}`,
    title: `Write ${piece.name}`,
    description: [`Replaces the whole value of ${piece.name}.`, fleet.spec.state[piece.name]?.description, advice]
      .filter(Boolean)
      .join(" "),
    effect: "changes",
    input: {
      ...nameInput(piece),
      value: z.unknown().describe("The whole new value."),
      ifVersion: isShared ? ifVersion : ifVersion.optional(),
      ...labelInput,
    },
    schemas: { value: valueSchemaOf(piece) },
    output: writtenOutput,
    async run({ name, value: given, ...options }, { sitting }) {
      const value = piece.format === "binary" ? bytesOf(given, piece) : given;
      const accessor = accessorOf(await sitting.me(), piece, name);
      // A model cannot run inside the lock. The version, checked there, shows that it built on the present value.
      const { version } = await (piece.concurrency === "locked"
        ? accessor.update(() => value, { ...options, allowPartial: true })
        : accessor.write(value, options));
      return { piece: piece.name, version };
    },
  });
}

function appendTool(fleet: ServedFleet, piece: PieceManifest): Tool {
  return defineTool(fleet, {
    name: `state_append_${suffixOf(piece)}`,
    title: `Append to ${piece.name}`,
    description: `Adds one record to ${piece.name}. ${fleet.spec.state[piece.name]?.description ?? ""}`.trim(),
    effect: "adds",
    input: { ...nameInput(piece), value: z.unknown().describe("The record.") },
    schemas: { value: piece.schema },
    output: { piece: z.string(), appended: z.literal(true) },
    async run({ name, value }, { sitting }) {
      await accessorOf(await sitting.me(), piece, name).append(value);
      return { piece: piece.name, appended: true };
    },
  });
}

function valueSchemaOf({ format, schema }: PieceManifest): unknown {
  if (format === "binary") return { type: "string", contentEncoding: "base64", description: "The bytes, in base64." };
  return format === "text" ? { type: "string", ...(typeof schema === "object" && schema) } : schema;
}

/** Node skips what is not base64, which would store other bytes than were meant. */
function bytesOf(given: unknown, piece: PieceManifest): Buffer {
  const text = typeof given === "string" ? given.replace(/\s/g, "").replace(/={1,2}$/, "") : undefined;
  if (text !== undefined && !/[^\w+/-]/.test(text) && text.length % 4 !== 1) return Buffer.from(text, "base64");
  throw new StateValidationError(piece.name, [{ path: [], message: "must be a string of base64" }]);
}
