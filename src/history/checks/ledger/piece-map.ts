import type { Piece } from "./records.js";

const MAX_PIECES = 1000;
const FEW = 8;

/** A value for each of the last pieces that one invocation used. Most use so few that a `Map` would cost more than it saves. */
export class PieceMap<Value> {
  private pieces: Piece[];
  private list: Value[];
  private many: Map<Piece, Value> | undefined = undefined;

  constructor(piece: Piece, value: Value) {
    this.pieces = [piece];
    this.list = [value];
  }

  get(piece: Piece): Value | undefined {
    if (this.many) return this.many.get(piece);
    const index = this.pieces.indexOf(piece);
    return index < 0 ? undefined : this.list[index];
  }

  set(piece: Piece, value: Value): this {
    const { many, pieces, list } = this;
    const index = many ? -1 : pieces.indexOf(piece);
    if (many) {
      if (many.set(piece, value).size > MAX_PIECES) many.delete(many.keys().next().value!);
    } else if (index >= 0) list[index] = value;
    else if (pieces.length < FEW) {
      pieces.push(piece);
      list.push(value);
    } else {
      this.many = new Map<Piece, Value>(pieces.map((each, at) => [each, list[at]!])).set(piece, value);
      [this.pieces, this.list] = [[], []];
    }
    return this;
  }

  values(): readonly Value[] {
    return this.many ? [...this.many.values()] : this.list;
  }
}
