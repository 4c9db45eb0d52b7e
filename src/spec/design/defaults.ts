import { type Piece, pieceDefinition, type Spec } from "../definition.js";
import type { SpecEdit } from "../edits/spec-edit.js";

/** What a new piece starts with. Each field is the answer to one question. */
export type Defaults = Pick<Piece, "lifetime" | "concurrency" | "history">;

export interface Question {
  field: keyof Defaults;
  text: string;
  /** The first is taken until the question is answered. */
  answers: { value: string; label: string; effect: string }[];
  /** Whether an existing piece could take this answer and stay valid. */
  suits: (piece: Piece, value: string) => boolean;
}

const isOverwritten = ({ concurrency }: Piece): boolean => concurrency !== "read-only" && concurrency !== "append-only";
const hasSeveralWriters = ({ writers }: Piece): boolean => writers.length > 1 || writers.includes("*");

export const QUESTIONS: readonly Question[] = [
  {
    field: "lifetime",
    text: "What must persist between runs?",
    answers: [
      { value: "persistent", label: "Most state", effect: "A piece keeps its value from run to run." },
      { value: "run", label: "Little or nothing", effect: "Each run starts afresh. Old values stay in history." },
    ],
    suits: (piece) => isOverwritten(piece) && !piece.file.includes("{run}"),
  },
  {
    field: "concurrency",
    text: "How contended are writes?",
    answers: [
      { value: "single-writer", label: "Not at all", effect: "One agent owns each piece." },
      { value: "versioned", label: "Now and then", effect: "A write that is based on an old version is refused." },
      { value: "locked", label: "Often", effect: "Writers take turns, each changing the newest value." },
    ],
    suits: (piece, value) => isOverwritten(piece) && hasSeveralWriters(piece) === (value !== "single-writer"),
  },
  {
    field: "history",
    text: "What does debugging need?",
    answers: [
      { value: "full", label: "Full replay", effect: "Every revision can be seen, compared and restored." },
      { value: "hashes", label: "Hashes only", effect: "You see who wrote and when. Values stay out of the log." },
    ],
    suits: () => true,
  },
];

/** The answers that were given. For the others, what most of the spec's pieces do, which is how a team shares them. */
export function defaultsOf(spec: Spec, given: Partial<Defaults>): Defaults {
  const pieces = Object.values(spec.state).filter(isOverwritten);
  const entries = QUESTIONS.map(({ field, answers }) => {
    const uses = (value: string): number => pieces.filter((piece) => piece[field] === value).length;
    const [commonest] = answers.map(({ value }) => value).sort((a, b) => uses(b) - uses(a));
    return [field, given[field] ?? commonest];
  });
  return Object.fromEntries(entries) as Defaults;
}

/** A piece as it is first written: with a file that no other piece has, and only the fields that say something. */
export function newPiece(spec: Spec, name: string, defaults: Defaults): Record<string, unknown> {
  const stem = name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-+|-+$/g, "") || "piece";
  const taken = new Set(Object.values(spec.state).map(({ file }) => file.toLowerCase()));
  let file = `results/${stem}.json`;
  for (let count = 2; taken.has(file.toLowerCase()); count++) file = `results/${stem}-${count}.json`;

  const implied = pieceDefinition.parse({ file, concurrency: defaults.concurrency });
  const chosen = QUESTIONS.filter(({ field }) => field === "concurrency" || defaults[field] !== implied[field]);
  return { file, ...Object.fromEntries(chosen.map(({ field }) => [field, defaults[field]])) };
}

/** One edit for each existing piece that differs from an answer and could take it. */
export function editsToAdopt(spec: Spec, { field, suits }: Question, value: string): SpecEdit[] {
  return Object.entries(spec.state)
    .filter(([, piece]) => piece[field] !== value && suits(piece, value))
    .map(([name]) => ({ op: "set", path: ["state", name, field], value }));
}
