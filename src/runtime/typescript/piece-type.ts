import { firstCharacters } from "./cut-text.js";
import { CorruptStateError, UsageError } from "./errors.js";
import { splitMembers } from "./json-members.js";
import type { Manifest, PieceManifest } from "./manifest.js";
import { expandTemplate, matchTemplate, segmentFault } from "./path-template.js";
import { soundObject } from "./piece-format.js";
import { compileSchema, type Validator } from "./schema-validator.js";
import type { StateFile, Store } from "./store.js";

/** A piece of the spec, before a run and a name make it one file. */
export class PieceType {
  readonly spec: PieceManifest;
  readonly isCollection: boolean;
  readonly hasRunInPath: boolean;
  /** Whether all runs use one file, which each new run takes over. */
  readonly isReset: boolean;
  private readonly manifest: Manifest;
  private validator: Validator | undefined;

  constructor(spec: PieceManifest, manifest: Manifest) {
    this.spec = spec;
    this.manifest = manifest;
    this.isCollection = spec.file.includes("{name}");
    this.hasRunInPath = spec.file.includes("{run}");
    this.isReset = spec.lifetime === "run" && !this.hasRunInPath;
  }

  readonly validate: Validator = (value) => {
    this.validator ??= compileSchema(this.spec.schema ?? true, this.manifest.$defs);
    return this.validator(value);
  };

  fileOf(run: string, name: string | undefined): StateFile {
    const { spec } = this;
    const path = expandTemplate(spec.file, name === undefined ? { run } : { run, name });
    return {
      path,
      piece: spec.key === undefined ? spec.name : null,
      format: spec.format,
      keepsValues: spec.history === "full",
      piecesIn: (content) => (spec.key === undefined ? [spec.name] : this.keyedPiecesIn(content, path)),
    };
  }

  /** The names that may be members in a run, in code point order. With `locked`, also those being written. */
  namesIn(store: Store, run: string, locked = false): string[] {
    const segments = this.spec.file.split("/");
    const at = segments.findIndex((segment) => segment.includes("{name}"));
    const entries = store.list(expandTemplate(segments.slice(0, at).join("/"), { run }));
    const names = entries.flatMap((entry) => {
      const file = locked ? entry.replace(/\.lock$/, "") : entry;
      return matchTemplate(segments[at] ?? "", file, { run })?.name ?? [];
    });
    return [...new Set(names)].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  }

  private keyedPiecesIn(content: Buffer, path: string): string[] {
    const sharing = this.manifest.pieces.filter((piece) => piece.file === this.spec.file);
    try {
      const members = splitMembers(soundObject(content, path));
      return sharing.filter((piece) => members.has(piece.key ?? "")).map((piece) => piece.name);
    } catch (error) {
      if (error instanceof CorruptStateError) return [];
      throw error;
    }
  }
}

/** Gives back a run's id or a member's name, if it can stand in a path. */
export function requireSegment(what: string, text: string): string {
  const windowsFault = process.platform === "win32" && /[<>:"|?*]|\.$/.test(text);
  const fault = segmentFault(text) ?? (windowsFault ? "cannot be part of a file's name on Windows" : undefined);
  if (fault === undefined) return text;
  throw new UsageError(`${what} ${fault}, but is ${firstCharacters(String(JSON.stringify(text)), 80)}.`);
}
