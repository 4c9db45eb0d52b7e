import { visibleText } from "../../base/visible-text.js";
import { mayRead, mayWrite } from "../../spec/access.js";
import type { Piece, Spec, Target } from "../../spec/definition.js";
import { sampleValue } from "../../spec/design/sample-value.js";
import { sectionCodeOf } from "../sections/sections.js";

/** What an agent does with one piece, in no language yet. */
export interface PieceUse {
  name: string;
  piece: Piece;
  /** One line of comment. */
  about: string;
  /** `read`, or the concurrency under which the agent writes. */
  action: Exclude<Piece["concurrency"], "read-only"> | "read";
  isCollection: boolean;
  /** A value to write. Undefined for bytes. */
  sample: unknown;
  /** Lower-case words that name no other piece, to make variables of. */
  words: string[];
}

export interface AgentCalls {
  spec: Spec;
  agent: string;
  /** Reads first, as an agent does them. */
  uses: PieceUse[];
  events: { type: string; payload: unknown }[];
  /** A paragraph of statements for each section. */
  sectionsIn: (language: Target["language"]) => string[][];
}

export function callsOf(spec: Spec, agent: string): AgentCalls {
  const taken = new Set<string>();
  const wordsFor = (name: string): string[] => {
    const found = name.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.map((word) => word.toLowerCase()) ?? [];
    const plain = /^[a-z]/.test(found.join("")) ? found : ["piece", ...found];
    let words = plain;
    for (let count = 2; taken.has(words.join("")); count++) words = [...plain, String(count)];
    taken.add(words.join(""));
    return words;
  };

  const uses = Object.entries(spec.state)
    .filter(([, piece]) => mayRead(piece, agent))
    .map(([name, piece]): PieceUse => {
      const { concurrency, file, description, format, schema = format === "text" ? { type: "string" } : true } = piece;
      const place = piece.key === undefined ? file : `${piece.key} in ${file}`;
      return {
        name,
        piece,
        about: visibleText((description ? `${place}: ${description}` : place).replace(/\s+/g, " ")),
        action: concurrency !== "read-only" && mayWrite(piece, agent) ? concurrency : "read",
        isCollection: file.includes("{name}"),
        sample: format === "binary" ? undefined : sampleValue(schema, spec.$defs),
        words: wordsFor(name),
      };
    });
  const events = Object.entries(spec.events.types).map(([type, { schema }]) => ({
    type,
    payload: sampleValue(schema, spec.$defs),
  }));
  const reads = uses.filter(({ action }) => action === "read");
  return {
    spec,
    agent,
    uses: [...reads, ...uses.filter(({ action }) => action !== "read")],
    events,
    sectionsIn: (language) => sectionCodeOf(spec).map((section) => section.preview(spec, agent, language)),
  };
}

/** Paragraphs of statements as the body of a block. */
export function bodyOf(paragraphs: string[][], indent: string): string {
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => indent + line).join("\n"))
    .join("\n\n");
}
