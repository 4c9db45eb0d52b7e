import type * as api from "./api.js";
import {
  CorruptStateError,
  HistoryUnavailableError,
  StateValidationError,
  unrecorded,
  UsageError,
  VersionConflictError,
} from "./errors.js";
import { OPERATOR_AGENT, type Status } from "./event.js";
import { cloneJson } from "./json-value.js";
import type { Concurrency } from "./manifest.js";
import { keptNote } from "./note.js";
import { type Encoded, encodeValue, openSlot, type Slot } from "./piece-format.js";
import { requireRight, type Stored } from "./piece-reader.js";
import { isUnwritten, resetPiece } from "./run-reset.js";
import type { Change, Snapshot } from "./store.js";
import { promised } from "./turns.js";
import { ValueReader } from "./value-reader.js";

const DEFAULT_ATTEMPTS = 3;

const HOW_TO_WRITE: Partial<Record<Concurrency, string>> = {
  locked: "Several agents write it, so use update(), which loses none of their changes.",
  versioned: "Use readVersioned(), and then write(value, { ifVersion }).",
  "single-writer": "Use write() or update().",
};

type Edit = Omit<Change, "piece">;

/** A piece that holds one value, with every way to change it. Generated types show only those that an agent may use. */
export class ValuePiece extends ValueReader implements api.SingleWriterPiece<unknown> {
  async write(value: unknown, options: api.WriteOptions & api.VersionOptions = {}): Promise<api.Written> {
    this.requireWrite(options);
    const label = labelOf(options);
    const encoded = this.encode(value);
    // The caller may change the value while this waits for the lock.
    const copy = this.file.format === "json" ? cloneJson(value) : undefined;
    const edit = (current: Snapshot): Edit => {
      const slot = this.slotIn(current);
      if (!this.isChecked(current)) this.validValueIn(slot);
      return { op: "write", ...label, ...this.replacement(slot, copy, encoded) };
    };
    return this.commit(options, edit, typeof encoded === "string" ? undefined : encoded);
  }

  async update(
    change: (current: unknown) => unknown,
    options: api.ReadOptions & api.WriteOptions & api.VersionOptions = {},
  ): Promise<api.Versioned<unknown>> {
    this.requireMode("update", "single-writer", "locked");
    const label = labelOf(options);
    let value: unknown;
    let seen: Stored | undefined;
    const { version } = await this.commit(options, (current) => {
      const slot = this.slotIn(current);
      seen = this.storedIn(current, slot);
      const before = this.usableValue(seen, options);
      // A locked piece has no other way to get its first value.
      if (before === undefined && this.address.type.spec.concurrency !== "locked") throw this.missing(seen.version);
      value = change(before);
      if (value instanceof Promise)
        throw new UsageError("The function given to update() must be synchronous: it runs inside the lock.");
      return { op: "update", ...label, ...this.replacement(slot, value, this.encode(value)) };
    });
    try {
      if (seen?.status === "partial") this.logRead(seen);
    } catch (cause) {
      throw unrecorded(this.file.path, cause);
    }
    return { value, version };
  }

  async writeWithRetry(
    produce: api.Producer,
    options: api.RetryOptions & api.VersionOptions = {},
  ): Promise<api.Versioned<unknown>> {
    this.requireWrite(options);
    const { attempts = DEFAULT_ATTEMPTS } = options;
    requireWholeNumber("attempts", attempts, 1);
    let feedback: string | undefined;
    for (let attempt = 1; ; attempt++) {
      const value = await produce(feedback, attempt);
      try {
        return { value, ...(await this.write(value, options)) };
      } catch (error) {
        if (!(error instanceof StateValidationError) || attempt === attempts) throw error;
        feedback = error.feedback;
      }
    }
  }

  async delete(options: api.VersionOptions = {}): Promise<api.Written> {
    requireRight(this.address, "write");
    return this.commit(options, (current) => {
      const slot = this.slotToDiscard(current);
      if (!slot.present && !this.recordIn(current)?.status) return undefined;
      return { op: "delete", status: null, ...this.replacement(slot, undefined, undefined) };
    });
  }

  async mark(status: Status, note?: string, options: api.VersionOptions = {}): Promise<api.Written> {
    requireRight(this.address, "write");
    const label = labelOf({ status, note });
    return this.commit(options, (current) => {
      const slot = this.slotIn(current);
      const stored = this.storedIn(current, slot);
      if (this.usableValue(stored, { allowPartial: true }) === undefined) throw this.missing(stored.version);
      const patch = () => (slot.patchTo ? [] : undefined);
      return { op: "mark", ...label, content: current.content, checked: this.recordIn(current)?.checked, patch };
    });
  }

  async rollback(rev: number, options: api.VersionOptions = {}): Promise<api.Written> {
    const { invocation, type } = this.address;
    if (type.spec.restorers?.includes(invocation.author.agent)) invocation.requireOpen();
    else requireRight(this.address, "write");
    requireWholeNumber("The revision", rev, 0);
    // Reading first finishes a dead writer's commit, so that the log is whole up to the head.
    const { head } = await this.address.invocation.store.read(this.file, this.address.run);
    if (rev > head.rev)
      throw new HistoryUnavailableError(`${this.file.path} has no revision ${rev}. Its last is ${head.rev}.`);
    const past = await this.revision(rev);
    const value = past.slot.value();
    const encoded = value === undefined ? undefined : this.encode(value);
    const status = past.status ?? (encoded === undefined ? null : "complete");
    return this.commit(options, (current) => {
      const replacement = this.replacement(this.slotToDiscard(current), value, encoded);
      return { op: "rollback", restored: rev, status, note: past.note, ...replacement };
    });
  }

  /** Untyped callers get the reason, where a missing method would give them a bare TypeError. */
  append(): Promise<void> {
    return promised(() => this.requireMode("append"));
  }

  private async commit(
    { ifVersion }: api.VersionOptions,
    edit: (current: Snapshot) => Edit | undefined,
    expectedContent?: Buffer,
  ): Promise<api.Written> {
    const { invocation, type, run } = this.address;
    if (ifVersion !== undefined) requireWholeNumber("ifVersion", ifVersion, 0);
    for (;;) {
      let resetFirst = false;
      const plan = (current: Snapshot): Change | undefined => {
        invocation.requireNotCancelled();
        resetFirst = this.awaitsReset(current);
        if (resetFirst) return undefined;
        if (ifVersion !== undefined) this.requireVersion(current, ifVersion);
        const change = edit(current);
        return change && { piece: type.spec.name, ...change };
      };
      const head = await invocation.store.commit(this.file, invocation.author, plan, expectedContent);
      if (!resetFirst) return { version: this.recordIn({ content: null, head })?.version ?? 0 };
      await resetPiece(invocation.store, type, this.file, run);
    }
  }

  private replacement(
    slot: Slot,
    value: unknown,
    encoded: Encoded | undefined,
  ): Pick<Edit, "content" | "checked" | "patch"> {
    const checked = encoded === undefined ? undefined : this.address.type.spec.fingerprint;
    return { content: slot.replacedBy(encoded), checked, patch: () => slot.patchTo?.(value) };
  }

  /** `delete` and `rollback` are how an agent gets rid of a corrupt file, unless other keys would go with it. */
  private slotToDiscard(current: Snapshot): Slot {
    try {
      return this.slotIn(current);
    } catch (error) {
      if (!(error instanceof CorruptStateError) || this.file.piece === null) throw error;
      return { ...openSlot(this.address.type.spec, this.file.path, null, true), present: true };
    }
  }

  private encode(value: unknown): Encoded {
    return encodeValue(this.address.type.spec, value, this.address.type.validate);
  }

  private requireVersion(current: Snapshot, expected: number): void {
    const record = this.recordIn(current);
    const version = record?.version ?? 0;
    // To a new run, a piece that was reset has never been written.
    if (expected === version || (expected === 0 && isUnwritten(record) && !this.slotIn(current).present)) return;
    throw new VersionConflictError(this.subject, expected, version);
  }

  private requireWrite({ ifVersion }: api.VersionOptions): void {
    if (ifVersion === undefined) this.requireMode("write", "single-writer");
    else this.requireMode("write", "single-writer", "versioned");
  }

  private requireMode(call: string, ...modes: Concurrency[]): void {
    requireRight(this.address, "write");
    const { concurrency } = this.address.type.spec;
    if (modes.includes(concurrency) || (modes.length > 0 && this.address.invocation.author.agent === OPERATOR_AGENT))
      return;
    throw new UsageError(
      `This ${call}() does not work on ${this.subject}, which is ${concurrency}. ${HOW_TO_WRITE[concurrency] ?? ""}`.trim(),
    );
  }
}

function labelOf({ status = "complete", note }: api.WriteOptions): { status: Status; note: string | undefined } {
  if (status !== "complete" && status !== "partial") {
    throw new UsageError(`A status is "complete" or "partial", not ${JSON.stringify(status)}.`);
  }
  return { status, note: keptNote(note) ?? undefined };
}

function requireWholeNumber(what: string, value: number, least: number): void {
  if (Number.isSafeInteger(value) && value >= least) return;
  throw new UsageError(`${what} must be a whole number, ${least} or more, but is ${JSON.stringify(value)}.`);
}
