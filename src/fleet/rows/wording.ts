import { formatDuration } from "../../base/quantities.js";
import type { PieceOutline } from "../state/outline.js";
import type { Change, Write } from "../state/snapshot.js";
import type { Mark, View } from "./row.js";

const STEPS_MS = [86_400_000, 3_600_000, 60_000, 10_000];

/** In coarse steps, since a row that is redrawn loses its tooltip. */
export function agoText(time: number, now: number): string {
  const age = now - time;
  const step = STEPS_MS.find((size) => age >= size);
  return step === undefined ? "just now" : `${formatDuration(age - (age % step))} ago`;
}

export function timeText(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export function changeMark(change: Change | undefined, { now, markMs }: View): Mark | undefined {
  if (!change || now - change.at >= markMs) return undefined;
  return change.added ? "added" : "changed";
}

export function writeDetails(write: Write | undefined): string[] {
  if (!write) return [];
  const { agent, run, revision, partial, note } = write;
  const context = [run && `run ${run}`, revision !== undefined && `revision ${revision}`].filter(Boolean).join(", ");
  const written = `Written by ${agent}${context ? ` (${context})` : ""}`;
  if (partial) return [`Partial${note ? `: ${note}` : ""}`, written];
  return note ? [written, `Note: ${note}`] : [written];
}

export function pieceDetails({ name, description, concurrency, writers }: PieceOutline): string[] {
  const who = writers.includes("*") ? "every agent" : writers.join(", ");
  return [`Piece ${name}: ${concurrency}${who && `, for ${who}`}`, ...(description ? [description] : [])];
}

export function pieceNamed({ outline }: View, name: string | undefined): PieceOutline | undefined {
  return outline.pieces.find((piece) => piece.name === name);
}
