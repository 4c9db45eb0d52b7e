import { UsageError } from "./errors.js";
import { type Address, type PieceReader, requireRight } from "./piece-reader.js";
import { requireSegment } from "./piece-type.js";
import { RecordPiece } from "./record-piece.js";
import { isLeftOver, requireNotSuperseded } from "./run-reset.js";
import { ValuePiece } from "./value-piece.js";

export function pieceAt(address: Address): PieceReader {
  return address.type.spec.concurrency === "append-only" ? new RecordPiece(address) : new ValuePiece(address);
}

/** The files of a piece whose path has `{name}`. */
export class PieceCollection {
  private readonly address: Address;

  constructor(address: Address) {
    this.address = address;
  }

  at(name: string): PieceReader {
    return pieceAt({ ...this.address, name: requireSegment(`A name in ${this.address.type.spec.name}`, name) });
  }

  async list(): Promise<string[]> {
    requireRight(this.address, "read");
    const { invocation, type, run } = this.address;
    const { store } = invocation;
    const members: string[] = [];
    for (const name of type.namesIn(store, run)) {
      if (store.sizeOf(type.fileOf(run, name).path) === undefined) continue;
      // A file may lack the piece's key, or hold what an earlier run left.
      const mustOpen = type.spec.key !== undefined || (type.isReset && this.isFromAnotherRun(name));
      if (!mustOpen || (await this.at(name).exists())) members.push(name);
    }
    requireNotSuperseded(store, type, run, type.spec.name);
    return members;
  }

  inRun(id: string): { list(): Promise<string[]>; at(name: string): unknown } {
    const { type } = this.address;
    const other = new PieceCollection({ ...this.address, run: requireSegment("A run's id", id) });
    const unlisted = () =>
      new UsageError(`Another run's members of ${type.spec.name} can be listed only if its path has {run}.`);
    return {
      list: () => (type.hasRunInPath ? other.list() : Promise.reject(unlisted())),
      at: (name) => this.at(name).inRun(id),
    };
  }

  private isFromAnotherRun(name: string): boolean {
    const { invocation, type, run } = this.address;
    const { head } = invocation.store.peek(type.fileOf(run, name));
    return head !== undefined && isLeftOver(type, head, run);
  }
}
