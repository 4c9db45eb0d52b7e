import { join } from "node:path";
import { cutText } from "../../base/cut-text.js";
import { formatBytes } from "../../base/quantities.js";
import { isStateFile } from "../folder-names.js";
import type { Fault, FileState, PromisedPiece } from "../state/snapshot.js";
import { type FileNode, fileNode } from "./folder-tree.js";
import type { Address, Mark, Row, View } from "./row.js";
import { valueRows } from "./value-rows.js";
import { agoText, changeMark, pieceDetails, pieceNamed, timeText, writeDetails } from "./wording.js";

const LONGEST_INITIAL = 600;

export function fileRow(view: View, { name, path, file, promised }: FileNode): Row {
  const address: Address = { kind: "file", path };
  const isKeyed = [...(file?.pieces ?? []), ...promised].some(({ key }) => key !== undefined);
  const isCentral = !path.includes("/") && (isKeyed || isStateFile(name));
  const children = isCentral ? "shown" : "folded";
  if (!file) {
    const [first] = promised;
    if (first && !isKeyed) return promisedRow(view, first, address, name);
    return { address, label: name, facts: ["not written yet"], details: [path], mark: "absent", children };
  }

  const { size, modified, write, content } = file;
  const piece = isKeyed ? undefined : pieceNamed(view, file.pieces[0]?.piece);
  const fault = content?.fault;
  return {
    address,
    label: name,
    facts: [
      ...(fault?.kind === "corrupt" ? [`unreadable at ${fault.line}:${fault.column}`] : []),
      ...(write?.partial ? ["partial"] : []),
      ...(write ? [write.agent] : []),
      formatBytes(size),
      agoText(modified, view.now),
    ],
    details: [
      path,
      ...(fault ? [faultText(path, fault)] : []),
      ...writeDetails(write),
      `${formatBytes(size)}, modified ${timeText(modified)}`,
      ...(piece ? pieceDetails(piece) : []),
    ],
    mark: faultMark(file) ?? (write?.partial ? "partial" : changeMark(file.change, view)),
    children: file.isJson ? children : undefined,
    place: { file: join(view.outline.root, path), ...(fault && { line: fault.line, column: fault.column }) },
    piece: piece?.name,
    query: JSON.stringify(path),
  };
}

/** What is wrong with a JSON file, its values, and the keys that the spec promises in it. */
export function fileContentRows(view: View, parent: Address, path: string): Row[] {
  const { file, promised = [] } = fileNode(view.snapshot, path) ?? {};
  const values = file ? valueRows(view, file, parent, []) : [];
  if (parent.page) return values;
  const absent = promised.flatMap((piece) =>
    piece.key === undefined ? [] : promisedRow(view, piece, { kind: "value", path, keys: [piece.key] }, piece.key),
  );
  const fault = file?.content?.fault;
  // The fault comes last, so that the values do not jump each time a writer is caught halfway.
  const unique = new Map([...values, ...absent].map((row) => [JSON.stringify(row.address), row]));
  return [...unique.values(), ...(file && fault ? [faultRow(view, file, fault)] : [])];
}

function promisedRow(view: View, { piece: name, path, key }: PromisedPiece, address: Address, label: string): Row {
  const piece = pieceNamed(view, name);
  const { spec } = view.outline;
  const initial = piece?.initial && cutText(piece.initial, LONGEST_INITIAL);
  return {
    address,
    label,
    facts: ["not written yet"],
    details: [
      path,
      initial === undefined ? "Nobody has written it yet." : `Until it is written, readers get ${initial}`,
      ...(piece ? pieceDetails(piece) : []),
    ],
    icon: key === undefined ? undefined : "circle-large-outline",
    mark: "absent",
    place: spec && piece && { file: spec.file, line: piece.line, column: piece.column },
    piece: name,
  };
}

function faultRow(view: View, file: FileState, fault: Fault): Row {
  const { kind, message, line, column } = fault;
  const isKept = kind !== "dialect" && file.content?.text !== undefined;
  const located = kind === "unread" ? message : `Line ${line}, column ${column}: ${message}`;
  return {
    address: { kind: "notice", name: `${file.path}: fault` },
    label: isKept ? "Showing the last good value" : located,
    facts: isKept ? [located] : [],
    details: [faultText(file.path, fault)],
    icon: faultMark(file) === "error" ? "error" : "warning",
    mark: faultMark(file) ?? "warning",
    place: { file: join(view.outline.root, file.path), line, column },
  };
}

function faultMark({ content }: FileState): Mark | undefined {
  if (content?.fault?.kind !== "corrupt") return undefined;
  return content.text === undefined ? "error" : "warning";
}

function faultText(path: string, { kind, line, column, message }: Fault): string {
  return kind === "unread" ? message : `${path}:${line}:${column}: ${message}`;
}
