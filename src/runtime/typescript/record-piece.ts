import type { AppendOnlyPiece, Readable } from "./api.js";
import { contentHash } from "./content-hash.js";
import { StateValidationError, UsageError } from "./errors.js";
import { jsonText } from "./json-value.js";
import { MAX_LINE_BYTES } from "./limits.js";
import { type Address, PieceReader, requireRight, type Stored } from "./piece-reader.js";
import { requireSegment } from "./piece-type.js";
import { tooLarge } from "./plain-json.js";
import { recordsOf } from "./record-lines.js";
import { requireValid } from "./schema-validator.js";
import { letOthersRun, promised } from "./turns.js";

/** Reads an append-only piece. Its value is the list of its records, and its version is their number. */
class RecordReader extends PieceReader {
  exists(): Promise<boolean> {
    return promised(() => {
      requireRight(this.address, "read");
      return this.address.invocation.store.sizeOf(this.file.path) !== undefined;
    });
  }

  inRun(id: string): Readable<unknown[]> {
    if (!this.address.type.hasRunInPath) {
      throw new UsageError(
        `All runs append to the one file of ${this.subject}. To keep them apart, put {run} in its path.`,
      );
    }
    return new RecordReader({ ...this.address, run: requireSegment("A run's id", id) }) as Readable<unknown[]>;
  }

  protected async load(): Promise<Stored> {
    const { path } = this.file;
    const content = await this.address.invocation.store.readAppended(path);
    const records = content ? recordsOf({ path, type: this.address.type }, content) : [];
    const useInitial = content === null && Array.isArray(this.address.type.spec.initial);
    return {
      value: useInitial ? undefined : records,
      version: records.length,
      status: null,
      stamp: content?.length ?? 0,
    };
  }

  protected baseline(): (stored: Stored) => boolean {
    const size = this.address.invocation.store.sizeOf(this.file.path) ?? 0;
    return (stored) => stored.stamp !== size;
  }
}

export class RecordPiece extends RecordReader implements Pick<AppendOnlyPiece<unknown>, "append"> {
  async append(record: unknown): Promise<void> {
    appendRecord(this.address, record);
    await letOthersRun();
  }

  /** Untyped callers get the reason, where a missing method would give them a bare TypeError. */
  private readonly refuse = (): Promise<never> =>
    promised(() => {
      requireRight(this.address, "write");
      throw new UsageError(`${this.subject} is append-only: its records cannot be changed. Use append().`);
    });

  readonly write = this.refuse;
  readonly writeWithRetry = this.refuse;
  readonly update = this.refuse;
  readonly delete = this.refuse;
  readonly mark = this.refuse;
  readonly rollback = this.refuse;
}

/** Appends and logs within one turn of the event loop, for a layer that must see at once what came of it. */
export function appendRecord(address: Address, record: unknown): void {
  requireRight(address, "write");
  const { invocation, type, run, name } = address;
  const piece = type.spec.name;
  const file = type.fileOf(run, name).path;
  requireValid(piece, record, type.validate, MAX_LINE_BYTES);
  const line = jsonText(record);
  const bytes = Buffer.byteLength(line);
  if (bytes > MAX_LINE_BYTES) throw new StateValidationError(piece, [tooLarge(MAX_LINE_BYTES)]);

  const offset = invocation.store.append(file, line);
  invocation.logChange(file, "state_appended", { piece, file, offset, bytes, hash: contentHash(line) });
}
