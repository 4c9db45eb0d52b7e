import { posix } from "node:path";
import { memoized } from "../../base/memoized.js";
import type { Manifest, PieceManifest } from "../../runtime/typescript/manifest.js";
import { matchTemplate } from "../../runtime/typescript/path-template.js";
import { INBOXES, wordsFor } from "./section-rights.js";

/** Whether a file holds no piece that is hidden from the reader, some, or only such. */
export type Exposure = "open" | "shared" | "closed";

const NEVER = /(?!)/;

/** What one agent may do in a fleet. With no agent: read what every agent may, and write nothing. */
export class Rights {
  readonly readable: ReadonlyMap<string, PieceManifest>;
  readonly hidesAny: boolean;
  private readonly hidden: PieceManifest[];
  private readonly hiddenFiles: RegExp;
  private readonly hiddenWords: RegExp;
  private readonly hiddenFields: RegExp;

  constructor(
    readonly manifest: Manifest,
    readonly agent: string | undefined,
  ) {
    const readable = manifest.pieces.filter(({ name, readers }) => name !== INBOXES && this.isReader(readers));
    this.readable = new Map(readable.map((piece) => [piece.name, piece]));
    this.hidden = manifest.pieces.filter(({ name }) => !this.readable.has(name));
    this.hidesAny = this.hidden.length > 0;
    const names = this.hidden.flatMap(({ name, key }) => [name, ...(key ? [key] : [])]);
    const words = [...names, ...this.hidden.flatMap(({ name }) => wordsFor(name))];
    const inJson = names.map((name) => literally(JSON.stringify(name))).join("|");
    this.hiddenFiles = anyOf(this.hidden.flatMap(({ file }) => spellingsOf(file)));
    this.hiddenWords = anyOf(words.map((word) => `(?<![\\w-])${literally(word)}(?![\\w-])`));
    this.hiddenFields = anyOf(
      this.hidesAny ? [`(?:${inJson})\\s*:`, `"(?:piece|key|collection|field|target)"\\s*:\\s*(?:${inJson})`] : [],
    );
  }

  /** `readers` has `*` spelt out, as in the manifest. */
  private isReader(readers: readonly string[]): boolean {
    if (this.agent !== undefined) return readers.includes(this.agent);
    return readers.length > 0 && this.manifest.agents.every((agent) => readers.includes(agent));
  }

  isWriter(writers: readonly string[]): boolean {
    return this.agent !== undefined && writers.includes(this.agent);
  }

  hides(piece: string): boolean {
    return this.hidden.some(({ name }) => name === piece);
  }

  readonly exposureOf = memoized((file): Exposure => {
    const isIn = (piece: PieceManifest): boolean => piece.file === file || !!matchTemplate(piece.file, file);
    if (!this.hidden.some(isIn)) return "open";
    return [...this.readable.values()].some((piece) => piece.key !== undefined && isIn(piece)) ? "shared" : "closed";
  });

  /**
   * Whether what the accessors logged of a piece in a file may be seen. A piece that the spec no longer has is hidden,
   * since nothing says who may read it. An outside edit of a file of keys names no piece.
   */
  seesPiece(piece: string | null | undefined, file: string): boolean {
    if (typeof piece === "string") return this.readable.has(piece) && this.exposureOf(file) !== "closed";
    return [...this.readable.values()].some((each) => matchTemplate(each.file, file));
  }

  /** Whether a sentence, such as an error's, names a hidden piece or its file, and so may quote it. */
  isHiddenInProse(text: string): boolean {
    return this.hiddenFiles.test(text) || this.hiddenWords.test(text);
  }

  /** The same for an event's JSON, where a word alone says too little. */
  isHiddenInJson(text: string): boolean {
    return this.hiddenFiles.test(text) || this.hiddenFields.test(text);
  }
}

function anyOf(patterns: readonly string[]): RegExp {
  return patterns.length === 0 ? NEVER : new RegExp([...new Set(patterns)].join("|"), "i");
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A hand-written event may give a path in full, with backslashes, or by its last part alone. */
function spellingsOf(template: string): string[] {
  const patternOf = (path: string): string =>
    path
      .split(/\{(?:run|name)\}/)
      .map((part) => literally(part).replaceAll("/", "[/\\\\]{1,2}"))
      .join('[^/\\\\"]{1,200}');
  const name = posix.basename(template);
  return [
    `(?<![\\w.-])${patternOf(template)}(?![\\w-])`,
    ...(name.includes("{") ? [] : [`(?<![\\w./\\\\-])${patternOf(name)}(?![\\w-])`]),
  ];
}
