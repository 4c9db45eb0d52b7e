import { memoized } from "../../../base/memoized.js";
import { matchTemplate, normalizeTemplate } from "../../../runtime/typescript/path-template.js";
import { writersOf } from "../../../spec/access.js";
import type { Piece, Spec } from "../../../spec/definition.js";
import { piecesOf } from "../../../spec/pieces.js";

export interface DeclaredPiece extends Piece {
  name: string;
  /** One of its writers does not use the accessors. */
  hasExternalWriter: boolean;
}

/** A path with placeholders, the text before and after them, and the pieces that such a file holds. */
interface Pattern {
  template: string;
  start: string;
  end: string;
  pieces: DeclaredPiece[];
}

const NONE: readonly DeclaredPiece[] = [];

/** What a spec says about the files and agents that a log names. Without a spec it says nothing. */
export class Declarations {
  readonly pieces: readonly DeclaredPiece[];
  /** The spec's name for an agent: `Writer` and `writer-2` play the role `writer`. */
  readonly roleOf: (agent: string) => string;
  private readonly byName: Map<string, DeclaredPiece>;
  private readonly byPath = new Map<string, DeclaredPiece[]>();
  private readonly patterns: Pattern[] = [];
  private readonly patternOf = new Map<string, Pattern>();

  constructor(readonly spec: Spec | undefined) {
    this.pieces = Object.entries(spec ? piecesOf(spec) : {}).map(([name, piece]) => ({
      ...piece,
      name,
      file: normalizeTemplate(piece.file),
      hasExternalWriter: writersOf(spec!, piece).some((agent) => spec!.agents[agent]!.external),
    }));
    this.byName = new Map(this.pieces.map((piece) => [piece.name, piece]));
    for (const piece of this.pieces) {
      if (!/\{(run|name)\}/.test(piece.file)) {
        this.byPath.set(piece.file, [...(this.byPath.get(piece.file) ?? []), piece]);
        continue;
      }
      const [start, end] = [piece.file.split("{")[0]!, piece.file.split("}").at(-1)!];
      const pattern = this.patterns.find(({ template }) => template === piece.file) ?? {
        template: piece.file,
        start,
        end,
        pieces: [],
      };
      if (pattern.pieces.push(piece) === 1) this.patterns.push(pattern);
      this.patternOf.set(piece.name, pattern);
    }
    const roles = Object.keys(spec?.agents ?? {});
    const spelt = (name: string): string | undefined => roles.find((role) => role.toLowerCase() === name.toLowerCase());
    this.roleOf = memoized((agent) =>
      roles.includes(agent) ? agent : (spelt(agent) ?? spelt(agent.replace(/[-_#:. ]?\d+$/, "")) ?? agent),
    );
  }

  named(name: string): DeclaredPiece | undefined {
    return this.byName.get(name);
  }

  /** The pieces in a file. `committed` is a piece that the accessors found there, which spares matching its path. */
  inFile(path: string, committed?: string): readonly DeclaredPiece[] {
    const fixed = this.byPath.get(path);
    if (fixed) return fixed;
    const known = committed === undefined ? undefined : this.patternOf.get(committed);
    if (known && path.startsWith(known.start) && path.endsWith(known.end)) return known.pieces;
    const likely = this.patterns.filter(({ start, end }) => path.startsWith(start) && path.endsWith(end));
    const found = likely.filter(({ template }) => matchTemplate(template, path));
    return found.length > 1 ? found.flatMap(({ pieces }) => pieces) : (found[0]?.pieces ?? NONE);
  }

  isExternal(agent: string | undefined): boolean {
    const role = agent === undefined ? undefined : this.roleOf(agent);
    const agents = this.spec?.agents ?? {};
    return role !== undefined && Object.hasOwn(agents, role) && agents[role]!.external;
  }
}
