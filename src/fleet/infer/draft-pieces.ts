import { posix } from "node:path";
import { isObject } from "../../runtime/typescript/json-value.js";
import { countOf } from "../../base/quantities.js";
import { memoized } from "../../base/memoized.js";
import { secretSearch } from "../../spec/advice/secret-in-history.js";
import type { WrittenSpec } from "../../spec/definition.js";
import { isTable, schemaOfShape } from "../../spec/infer/schema-of.js";
import { emptyShape, type Shape } from "../../spec/infer/shape-of.js";
import type { Claim } from "../../spec/rules/claims.js";
import { isStateFile } from "../folder-names.js";
import { draftAccess } from "./draft-access.js";
import { type FileGroup, groupFiles } from "./file-groups.js";
import { groupedBy } from "./grouped-by.js";
import type { Use } from "./log-facts.js";
import { namesForPath, takeName } from "./piece-name.js";
import type { Sampler } from "./sampler.js";
import { settleGroups } from "./settle-groups.js";
import { type Kind, kindOf, readContent } from "./stored-content.js";

const OUTLINE_BYTES = 64_000;

export interface DraftedPiece {
  name: string;
  piece: NonNullable<WrittenSpec["state"]>[string];
  files: string[];
  guesses: string[];
  notes: string[];
}

export interface PieceClues {
  sampler: Sampler;
  /** The files on disk. */
  stored: ReadonlySet<string>;
  uses: readonly Use[];
  runs: ReadonlySet<string>;
  agents: ReadonlySet<string>;
  /** The names of pieces so far. Drafting adds to it. */
  names: Set<string>;
  /** The paths that are spoken for. */
  claims: readonly Claim[];
  notes: string[];
}

/** Pieces for these files, which need not all exist. None has a `lifetime`, so none would ever be reset. */
export function draftPieces(files: readonly string[], clues: PieceClues): DraftedPiece[] {
  const { root } = clues.sampler;
  const usesOf = groupedBy(clues.uses, ({ path }) => path);
  const kinds = memoized((file) => kindOf(root, file));
  const groups = groupFiles(files, {
    runs: clues.runs,
    kindOf: kinds,
    outlineOf: memoized((file) =>
      kinds(file) === "json" && clues.stored.has(file) ? outlineOf(root, file) : undefined,
    ),
    piecesOf: (file) => (usesOf.get(file) ?? []).flatMap(({ piece }) => piece ?? []),
    writersOf: (file) => (usesOf.get(file) ?? []).flatMap(({ kind, agent }) => (kind === "write" ? agent : [])),
  });
  return settleGroups(groups, clues.claims, clues.notes).flatMap((group) => {
    const uses = group.files.flatMap((file) => usesOf.get(file) ?? []);
    return draftGroup(group, commonKind(group.files.map(kinds)), uses, clues);
  });
}

/** One piece: a whole file, or one of its keys. */
export function draftPiece(
  { template, files }: FileGroup,
  { key, kind, shape, partly }: { key?: string; kind: Kind; shape: Shape; partly: boolean },
  uses: readonly Use[],
  { agents, names, uses: allUses }: Pick<PieceClues, "agents" | "names" | "uses">,
): DraftedPiece {
  const logged = new Set(uses.map(({ piece }) => piece));
  const name = takeName([logged.size === 1 ? [...logged][0] : undefined, key, ...namesForPath(template)], names);
  const logsWrites = allUses.some((use) => use.kind === "write");
  const { fields, guesses } = draftAccess({ uses, kind, agents, logsWrites });
  const schema = shape.count > 0 ? schemaOfShape(shape, partly) : undefined;
  const secret = kind === "lines" ? undefined : secretSearch({})(name, { file: template, key, schema });

  if (template !== files[0]) guesses.unshift(`one piece for ${countOf(files.length, "file")}, such as ${files[0]}`);
  if (schema) guesses.push(`the schema fits ${countOf(shape.count, kind === "lines" ? "record" : "value")}`);
  if (secret) guesses.push(`${secret} may be a secret, so history keeps only hashes`);
  const history = secret || uses.some(({ hashesOnly }) => hashesOnly) ? ("hashes" as const) : undefined;
  const format = kind === "text" || kind === "binary" ? kind : undefined;
  const piece = { file: template, key, format, ...fields, history, schema };
  return { name, piece, files, guesses, notes: [] };
}

/** What the log shows of one key. A use that names neither a key nor a piece may have concerned any. */
export function usesOfKey(key: string, keys: Pick<ReadonlySet<string>, "has">, uses: readonly Use[]): Use[] {
  const keyOfPiece = new Map(uses.flatMap((use) => (use.piece && use.key ? [[use.piece, use.key] as const] : [])));
  return uses.filter((use) => {
    const named = [use.key, use.key?.split(".")[0], use.piece, keyOfPiece.get(use.piece ?? "")];
    const own = named.find((each) => each !== undefined && keys.has(each));
    return own === undefined ? use.piece === undefined : own === key;
  });
}

function draftGroup(group: FileGroup, kind: Kind, uses: Use[], clues: PieceClues): DraftedPiece[] {
  const { shape, partly, notes } = clues.sampler.shapeOf(
    group.files.filter((file) => clues.stored.has(file)),
    kind,
  );
  if (kind === "json") addAbsentKeys(shape, uses);
  const pieces =
    kind === "json" && isShared(group, shape, uses)
      ? [...shape.fields].map(([key, field]) =>
          draftPiece(group, { key, kind, shape: field, partly }, usesOfKey(key, shape.fields, uses), clues),
        )
      : [draftPiece(group, { kind, shape, partly }, uses, clues)];
  pieces[0]?.notes.push(...notes);
  return pieces;
}

/** A piece of a shared file that has been reset is in the log, and not in the file. */
function addAbsentKeys(shape: Shape, uses: readonly Use[]): void {
  if (new Set(uses.flatMap(({ piece }) => piece ?? [])).size < 2) return;
  for (const { piece, key } of uses) {
    if (piece !== undefined && key !== undefined && !shape.fields.has(key)) shape.fields.set(key, emptyShape());
  }
}

/** Whether a file's keys are pieces of their own. Plain values side by side are one record, which changes as one. */
function isShared({ template }: FileGroup, shape: Shape, uses: readonly Use[]): boolean {
  if ((shape.types.get("object") ?? 0) !== shape.count || shape.fields.size === 0 || isTable(shape)) return false;
  const pieces = new Set(uses.flatMap(({ piece }) => piece ?? []));
  const isState = isStateFile(posix.basename(template));
  if (pieces.size > 0) return pieces.size > 1 || (isState && [...pieces].some((piece) => shape.fields.has(piece)));
  const sections = [...shape.fields.values()].filter((field) => field.types.has("object"));
  return isState && (sections.length > 1 || uses.some(({ key }) => key !== undefined && shape.fields.has(key)));
}

function commonKind(kinds: Kind[]): Kind {
  if (new Set(kinds).size === 1 && kinds[0]) return kinds[0];
  return kinds.includes("binary") ? "binary" : "text";
}

function outlineOf(root: string, file: string): string | undefined {
  const value = readContent(root, file, "json", OUTLINE_BYTES).values[0]?.value;
  const [isList, record] = Array.isArray(value) ? [true, value[0] as unknown] : [false, value];
  return isObject(record) ? JSON.stringify([isList, Object.keys(record).sort()]) : undefined;
}
