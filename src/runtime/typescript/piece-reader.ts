import type { ReadablePiece, Readable, Reading, ReadOptions, WaitOptions, WatchOptions } from "./api.js";
import { changesOf, firstFitting, type Source } from "./changes.js";
import { MissingStateError, OwnershipError, PartialStateError } from "./errors.js";
import { OPERATOR_AGENT, type Status } from "./event.js";
import { cloneJson } from "./json-value.js";
import type { PieceType } from "./piece-type.js";
import type { LiveInvocation } from "./live-invocation.js";
import type { StateFile } from "./store.js";

/** One piece as one invocation sees it: in a run, and under a name if it is a member of a collection. */
export interface Address {
  invocation: LiveInvocation;
  type: PieceType;
  run: string;
  name: string | undefined;
}

/** What is stored for a piece at one moment. */
export interface Stored {
  /** Undefined if nothing is. */
  value: unknown;
  version: number;
  status: Status | null;
  note?: string | undefined;
  writer?: string | undefined;
  /** The hash or size of the whole file, which tells a change where the version cannot. */
  stamp?: string | number | null;
}

export function requireRight(
  { invocation, type }: Pick<Address, "invocation" | "type">,
  right: "read" | "write",
): void {
  invocation.requireOpen();
  const { agent } = invocation.author;
  const allowed = right === "read" ? type.spec.readers : type.spec.writers;
  if (agent === OPERATOR_AGENT || allowed.includes(agent)) return;
  const others = allowed.length > 0 ? `Only ${allowed.join(", ")} may` : "No agent may";
  throw new OwnershipError(
    `${agent} may not ${right} ${type.spec.name}. ${others}, by the spec's "${right === "read" ? "readers" : "writers"}".`,
  );
}

/** The reading half of every kind of piece. */
export abstract class PieceReader implements ReadablePiece<unknown> {
  protected readonly address: Address;
  protected readonly file: StateFile;
  /** `research (results/research.json)`. */
  protected readonly subject: string;

  constructor(address: Address) {
    this.address = address;
    this.file = address.type.fileOf(address.run, address.name);
    this.subject = `${address.type.spec.name} (${this.file.path})`;
  }

  abstract exists(): Promise<boolean>;
  abstract inRun(id: string): Readable<unknown>;
  protected abstract load(): Promise<Stored>;
  /** Notes how things stand, without waiting, and gives a test for whether a later load differs. */
  protected abstract baseline(): (stored: Stored) => boolean;

  async read(options?: ReadOptions): Promise<unknown> {
    return (await this.readVersioned(options)).value;
  }

  async readVersioned(options?: ReadOptions): Promise<Reading<unknown>> {
    requireRight(this.address, "read");
    const stored = await this.load();
    const value = this.usableValue(stored, options);
    if (value === undefined) throw this.missing(stored.version);
    this.logRead(stored);
    return { value, version: stored.version, status: stored.status, note: stored.note };
  }

  watch(options: WatchOptions = {}): AsyncIterableIterator<unknown> {
    requireRight(this.address, "read");
    return changesOf(this.source(options), options.includeCurrent ? () => true : this.baseline(), options.signal);
  }

  async waitFor(predicate: (value: unknown) => unknown = () => true, options: WaitOptions = {}): Promise<unknown> {
    requireRight(this.address, "read");
    return firstFitting(this.source(options), predicate, options);
  }

  /** The stored value, else the initial one, else undefined. */
  protected usableValue(stored: Stored, options: ReadOptions | undefined): unknown {
    if (stored.status === "partial" && !options?.allowPartial) {
      throw new PartialStateError(this.subject, stored.writer ?? "Its writer", stored.note);
    }
    return stored.value === undefined ? cloneJson(this.address.type.spec.initial) : stored.value;
  }

  protected missing(version: number): MissingStateError {
    const { writers } = this.address.type.spec;
    const source =
      writers.length > 0 ? `It is written by ${writers.join(", ")}.` : "No agent writes it, so create the file.";
    return new MissingStateError(`${this.subject} has no value in run ${this.address.run}. ${source}`, version);
  }

  protected logRead({ version, status, note, stamp }: Stored): void {
    const { invocation, type, run } = this.address;
    const otherRun = run === invocation.author.run ? undefined : run;
    const bytes = typeof stamp === "number" ? stamp : undefined;
    invocation.logRead({
      piece: type.spec.name,
      file: this.file.path,
      rev: version,
      status,
      note,
      bytes,
      in_run: otherRun,
    });
  }

  private source(options: ReadOptions): Source {
    const { invocation } = this.address;
    return {
      subject: this.subject,
      ended: invocation.signal,
      subscribe: (onChange) => invocation.store.watch(this.file.path, onChange),
      load: () => this.load(),
      valueOf: (stored) =>
        stored.status === "partial" && !options.allowPartial ? undefined : this.usableValue(stored, options),
      delivered: (stored) => this.logRead(stored),
    };
  }
}
