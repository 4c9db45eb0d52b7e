import type { Readable } from "./api.js";
import type { PieceRecord } from "./head.js";
import { lastRevisionIn, type PastRevision, revisionAt } from "./history.js";
import { getOwn } from "./json-value.js";
import { openSlot, type Slot } from "./piece-format.js";
import { PieceReader, requireRight, type Stored } from "./piece-reader.js";
import { requireSegment } from "./piece-type.js";
import { isLeftOver, requireNotSuperseded, resetPiece } from "./run-reset.js";
import type { Snapshot } from "./store.js";

/** Reads a piece that holds one value: any but an append-only one. */
export class ValueReader extends PieceReader {
  async exists(): Promise<boolean> {
    requireRight(this.address, "read");
    return (await this.load()).value !== undefined;
  }

  inRun(id: string): Readable<unknown> {
    const address = { ...this.address, run: requireSegment("A run's id", id) };
    return address.type.hasRunInPath ? new ValueReader(address) : new PastValueReader(address);
  }

  protected async load(): Promise<Stored> {
    const { invocation, type, run } = this.address;
    for (;;) {
      const snapshot = await invocation.store.read(this.file, run);
      if (!this.awaitsReset(snapshot)) return this.storedIn(snapshot, this.slotIn(snapshot));
      await resetPiece(invocation.store, type, this.file, run);
    }
  }

  protected baseline(): (stored: Stored) => boolean {
    const { hash, head } = this.address.invocation.store.peek(this.file);
    if (!head) return (stored) => stored.stamp !== hash;
    const version = getOwn(head.pieces, this.address.type.spec.name)?.version ?? 0;
    return (stored) => stored.version !== version;
  }

  /** Comes after the snapshot is read, so that one which a later run has touched is never taken for this run's. */
  protected awaitsReset(snapshot: Snapshot): boolean {
    const { invocation, type, run } = this.address;
    return requireNotSuperseded(invocation.store, type, run, this.subject) && isLeftOver(type, snapshot.head, run);
  }

  protected recordIn({ head }: Snapshot): PieceRecord | undefined {
    return getOwn(head.pieces, this.address.type.spec.name);
  }

  protected slotIn(snapshot: Snapshot): Slot {
    return openSlot(this.address.type.spec, this.file.path, snapshot.content, this.isChecked(snapshot));
  }

  protected storedIn(snapshot: Snapshot, slot: Slot): Stored {
    const { version = 0, status = null, note, agent: writer } = this.recordIn(snapshot) ?? {};
    const value = this.isChecked(snapshot) ? slot.value() : this.validValueIn(slot);
    return { value, version, status, note, writer, stamp: snapshot.head.hash };
  }

  /** Whether the value was validated against this very schema when it was committed. */
  protected isChecked(snapshot: Snapshot): boolean {
    return this.recordIn(snapshot)?.checked === this.address.type.spec.fingerprint;
  }

  protected validValueIn(slot: Slot): unknown {
    const { type } = this.address;
    const value = slot.value();
    const [problem] = slot.present && type.spec.format !== "binary" ? type.validate(value) : [];
    if (problem) throw slot.misfit(problem);
    return value;
  }

  protected async revision(rev: number): Promise<PastRevision & { slot: Slot }> {
    const { invocation, type } = this.address;
    const past = await revisionAt(invocation.store, this.file, type.spec.name, rev);
    return { ...past, slot: openSlot(type.spec, `${this.file.path} at revision ${rev}`, past.content, false) };
  }
}

/** Reads what a run last wrote to a file that all runs share, which only history still has. */
class PastValueReader extends ValueReader {
  protected override async load(): Promise<Stored> {
    const { invocation, type, run } = this.address;
    if (type.isReset && invocation.store.currentRun() === run) return super.load();
    const rev = await lastRevisionIn(invocation.store, this.file, type.spec.name, run);
    // A persistent piece did not begin that run at its initial value, so that is no answer.
    if (rev === 0 && !type.isReset) throw this.missing(0);
    const { slot, version, status, note, agent: writer } = await this.revision(rev);
    return { value: this.validValueIn(slot), version, status, note, writer };
  }

  override async exists(): Promise<boolean> {
    requireRight(this.address, "read");
    const { invocation, type, run } = this.address;
    if (!type.isReset && (await lastRevisionIn(invocation.store, this.file, type.spec.name, run)) === 0) return false;
    return super.exists();
  }
}
