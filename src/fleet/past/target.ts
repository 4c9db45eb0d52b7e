import { likelyName } from "../../base/likely-name.js";
import { Refusal } from "../../base/refusal.js";
import type { History } from "../../history/replay/history.js";
import { expandTemplate, matchTemplate } from "../../runtime/typescript/path-template.js";
import { requireSegment } from "../../runtime/typescript/piece-type.js";
import { DEFAULT_RUN } from "../../runtime/typescript/run-file.js";
import { memberName, wholeScope } from "../diagnosis/implied-pieces.js";
import type { Subject } from "../diagnosis/subject.js";
import { listFleet } from "../state/listing.js";
import { currentRun } from "../state/live-invocations.js";
import { pathInRoot, type PieceOutline } from "../state/outline.js";

/** A fleet with its history open. */
export interface Past extends Subject {
  history: History;
}

/** What a person asks about: a piece's name, or a file's path from the root and perhaps one of its keys. */
export interface Selector {
  target: string;
  key?: string;
  run?: string;
  name?: string;
}

/** One value with a history: a piece in one run and under one name, or a whole file. */
export interface Target {
  file: string;
  /** `progress`, `images (cover.png)` or `state.json`. */
  label: string;
  format: "json" | "text" | "binary" | "records";
  piece?: PieceOutline;
  /** What the placeholders in the piece's path stand for. */
  run?: string;
  name?: string;
}

/** A target by its names alone. */
export interface ValueAddress {
  piece?: string;
  name?: string;
  file: string;
  label: string;
}

/** What a comparison or a rollback leaves out, and why. The task board as a whole has no file. */
export interface Omission extends Omit<ValueAddress, "file"> {
  file?: string;
  reason: string;
}

export function addressOf({ piece, name, file, label }: Target): ValueAddress {
  return { piece: piece?.name, name, file, label };
}

export function runOf({ outline }: Subject, run?: string): string {
  return run ?? currentRun(outline.root) ?? DEFAULT_RUN;
}

export function targetOf(past: Past, { target, key, run, name }: Selector): Target {
  const pieces = piecesOf(past);
  const piece = pieces.find((each) => each.name === target);
  if (piece) return memberOf(past, piece, run, name);

  const held = targetsIn(past, target, run);
  const keyed = key === undefined ? undefined : held.find((each) => each.piece?.key === key);
  const { stored, index } = past.history;
  const isLogged = index.track("revision", target).length + index.track("append", target).length > 0;
  if (held.length > 0 || isLogged || stored.stats(target)?.isFile()) return keyed ?? wholeFile(past, target, run);

  const names = pieces.map((each) => each.name);
  const likely = likelyName(target, [...names, ...loggedFiles(past)]);
  const none = past.outline.spec ? "The spec has no pieces yet." : "With no spec, name a state file.";
  const known = names.length > 0 ? `The pieces are: ${names.join(", ")}.` : none;
  throw new Refusal(`There is no piece or state file ${target}. ${likely ? `Did you mean ${likely}?` : known}`);
}

/** A file as one value: the piece that fills it, if one does. */
export function wholeFile(past: Past, file: string, run?: string): Target {
  const held = targetsIn(past, file, run);
  const whole = held.find(({ piece }) => piece?.key === undefined);
  if (whole) return whole;
  if (past.history.index.track("append", file).length > 0) return { file, label: file, format: "records" };
  return { file, label: file, format: held.length > 0 || /\.json$/i.test(file) ? "json" : "text" };
}

/** The spec's pieces that a file holds. */
export function targetsIn(past: Subject, file: string, run?: string): Target[] {
  return piecesOf(past).flatMap((piece) => {
    const values = matchTemplate(piece.template, file, { run }) ?? matchTemplate(piece.template, file);
    return values ? pieceTarget(piece, values.run, values.name) : [];
  });
}

export function pieceTarget(piece: PieceOutline, run: string | undefined, name: string | undefined): Target {
  return {
    file: expandTemplate(piece.template, { run, name }),
    label: name === undefined ? piece.name : `${piece.name} (${name})`,
    format: piece.concurrency === "append-only" ? "records" : piece.format,
    piece,
    run: piece.template.includes("{run}") ? run : undefined,
    name,
  };
}

export function loggedFiles({ history: { index } }: Past): string[] {
  return [...new Set([...index.files("revision"), ...index.files("append")])].sort();
}

/** Whether a name is that of a piece, or of a file that history knows. */
export function isTracked(past: Past, name: string): boolean {
  return past.outline.pieces.some((piece) => piece.name === name) || loggedFiles(past).includes(name);
}

/** Every file that history names, and every state file that is on disk. */
export function allFiles(past: Past, scope = wholeScope(past.outline)): string[] {
  const { root, logFile } = past.outline;
  const listed = listFleet(root, scope).files.map(({ path }) => path);
  return [...new Set([...loggedFiles(past), ...listed])].filter((file) => file !== pathInRoot(root, logFile)).sort();
}

function memberOf(past: Past, piece: PieceOutline, chosenRun: string | undefined, name: string | undefined): Target {
  const run = requireSegment("A run's id", runOf(past, chosenRun));
  const isCollection = piece.template.includes("{name}");
  if (name !== undefined && !isCollection) throw new Refusal(`${piece.name} is not a collection. Leave out --name.`);
  if (!isCollection) return pieceTarget(piece, run, undefined);
  if (name !== undefined)
    return pieceTarget(piece, run, requireSegment("A member's name", memberName(piece.name, name)));

  const members = allFiles(past).flatMap((file) => matchTemplate(piece.template, file, { run })?.name ?? []);
  const listed = members.slice(0, 20).join(", ") + (members.length > 20 ? ", …" : "");
  throw new Refusal(
    `${piece.name} is a collection. Choose a member with --name. ${listed ? `It has: ${listed}` : "It has none yet."}`,
  );
}

function piecesOf({ outline }: Subject): PieceOutline[] {
  return outline.pieces.filter(({ escapes }) => !escapes);
}
