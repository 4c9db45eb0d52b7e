import { isUtf8 } from "node:buffer";
import type { AppendOnlyPiece, Readable } from "./api.js";
import { contentHash } from "./content-hash.js";
import { CorruptStateError, StateValidationError, unrecorded, UsageError } from "./errors.js";
import { firstFault, offsetOfPath } from "./json-scanner.js";
import { jsonText } from "./json-value.js";
import { MAX_DEPTH, MAX_LINE_BYTES } from "./limits.js";
import { misfitReason } from "./piece-format.js";
import { PieceReader, requireRight, type Stored } from "./piece-reader.js";
import { requireSegment } from "./piece-type.js";
import { tooLarge } from "./plain-json.js";
import { requireValid } from "./schema-validator.js";
import { decodeText, isUtf16, placeOf } from "./text-encoding.js";
import { letOthersRun, promised } from "./turns.js";

const NEWLINE = 0x0a;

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
    const content = await this.address.invocation.store.readAppended(this.file.path);
    const records = content ? this.recordsIn(content) : [];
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

  private recordsIn(saved: Buffer): unknown[] {
    const content = isUtf16(saved) ? Buffer.from(decodeText(saved, this.file.path)) : saved;
    const records: unknown[] = [];
    for (let start = 0, line = 1; start < content.length; line++) {
      const newline = content.indexOf(NEWLINE, start);
      const end = newline < 0 ? content.length : newline;
      const record = this.recordIn(content.subarray(start, end), line);
      if (record !== undefined) records.push(record);
      start = end + 1;
    }
    return records;
  }

  /** Undefined for a line that does not parse: blank, torn by a killed writer, or still being written. */
  private recordIn(bytes: Buffer, line: number): unknown {
    const text = bytes.toString().replace(/^\uFEFF/, "");
    let record: unknown;
    try {
      record = JSON.parse(text);
    } catch {
      return undefined;
    }
    const { type } = this.address;
    const corrupt = (offset: number, reason: string) =>
      new CorruptStateError(this.file.path, { line, column: placeOf(text, offset).column }, reason);
    if (!isUtf8(bytes)) throw corrupt(text.indexOf("\uFFFD"), "This is not UTF-8");
    const fault = firstFault(text, MAX_DEPTH);
    if (fault) throw corrupt(fault.offset, fault.reason);
    const [problem] = type.validate(record);
    if (problem) throw corrupt(offsetOfPath(text, problem.path), misfitReason(type.spec, problem));
    return record;
  }
}

export class RecordPiece extends RecordReader implements Pick<AppendOnlyPiece<unknown>, "append"> {
  async append(record: unknown): Promise<void> {
    requireRight(this.address, "write");
    const { invocation, type } = this.address;
    const piece = type.spec.name;
    requireValid(piece, record, type.validate, MAX_LINE_BYTES);
    const line = jsonText(record);
    const bytes = Buffer.byteLength(line);
    if (bytes > MAX_LINE_BYTES) throw new StateValidationError(piece, [tooLarge(MAX_LINE_BYTES)]);

    const offset = invocation.store.append(this.file.path, line);
    try {
      invocation.log("state_appended", { piece, file: this.file.path, offset, bytes, hash: contentHash(line) });
    } catch (cause) {
      throw unrecorded(this.file.path, cause);
    }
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
