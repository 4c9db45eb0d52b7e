import { isAbsolute, relative } from "node:path";
import { CorruptStateError, OwnershipError, RunSupersededError, UsageError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import type { StateReference } from "./handoffs-api.js";
import type { LayerContext } from "./layer.js";
import { expandTemplate, matchTemplate, normalizeTemplate } from "./path-template.js";
import { pieceAt } from "./piece-collection.js";
import type { Address, Stored } from "./piece-reader.js";
import type { PieceType } from "./piece-type.js";
import { RecordFollower } from "./record-follower.js";
import { ValueReader } from "./value-reader.js";

/** A larger collection is given by its path alone. */
const MAX_LISTED_MEMBERS = 20;

/** Gives a version without asking for the sender's right to the value, and without logging a read. */
class VersionReader extends ValueReader {
  stored(): Promise<Stored> {
    return this.load();
  }
}

/** The state as one receiver may know of it. */
export class StateForReceiver {
  private readonly context: LayerContext;
  private readonly receiver: string;
  private readonly visible: PieceType[];

  constructor(context: LayerContext, receiver: string, privatePieces: readonly string[]) {
    this.context = context;
    this.receiver = receiver;
    this.visible = context.view.types.filter(
      ({ spec }) => spec.readers.includes(receiver) && !privatePieces.includes(spec.name),
    );
  }

  /** Whether a piece's content may go in a packet, which both ends see and history keeps. */
  mayQuote(piece: string): boolean {
    const type = this.visible.find(({ spec }) => spec.name === piece);
    return type?.spec.history === "full" && this.isShared(type);
  }

  requireNoHiddenFile(paths: readonly string[], root: string): void {
    for (const path of paths) {
      const file = normalizeTemplate(isAbsolute(path) ? relative(root, path) : path);
      const owners = this.context.view.types.filter(({ spec }) => matchTemplate(spec.file, file));
      if (owners.length > 0 && !owners.some((type) => this.visible.includes(type))) {
        throw new OwnershipError(`${path} is private, or ${this.receiver} may not read it. Take it out of paths.`);
      }
    }
  }

  /** The pieces that have a value: the included ones, and then the others in the spec's order. */
  async references(include: readonly string[]): Promise<StateReference[]> {
    const references: StateReference[] = [];
    for (const piece of new Set(include)) references.push(await this.withValue(piece));
    for (const type of this.visible.filter(({ spec }) => !include.includes(spec.name))) {
      const { store, run } = this.context.view;
      const names = type.isCollection ? type.namesIn(store, run) : [undefined];
      // The sender sees the packet too, so of what only the receiver may read it holds no note and no names.
      const isShared = this.isShared(type);
      if (type.isCollection && names.length > (isShared ? MAX_LISTED_MEMBERS : 0)) {
        references.push({ ...this.blank(type, undefined), note: isShared ? `${names.length} files` : null });
        continue;
      }
      for (const name of names) {
        const found = await this.versionOf(this.context.address(type.spec.name, name));
        references.push(...found.map((each) => (isShared ? each : { ...each, note: null })));
      }
    }
    return references;
  }

  private isShared({ spec }: PieceType): boolean {
    const { agent } = this.context.invocation.author;
    return agent === OPERATOR_AGENT || spec.readers.includes(agent);
  }

  private async withValue(piece: string): Promise<StateReference> {
    const type = this.context.view.types.find(({ spec }) => spec.name === piece);
    if (!type) throw new UsageError(`Cannot include ${JSON.stringify(piece)}: the spec has no such piece.`);
    if (!this.mayQuote(piece)) {
      throw new OwnershipError(
        `Cannot include ${piece}: it is private, keeps only hashes, or is not for both agents to read.`,
      );
    }
    if (type.isCollection || type.spec.format !== "json") {
      throw new UsageError(
        `Cannot include ${piece}: only one JSON piece's value goes in a packet. Its path is there already.`,
      );
    }
    const { value, version, status, note } = await pieceAt(this.context.address(piece)).readVersioned({
      allowPartial: true,
    });
    return { ...this.blank(type, undefined), version, status, note: note ?? null, value };
  }

  private async versionOf(address: Address): Promise<StateReference[]> {
    const { invocation, type, name } = address;
    const blank = this.blank(type, name);
    try {
      if (type.spec.concurrency === "append-only") {
        const version = new RecordFollower(invocation.store, { path: blank.file, type }).next().records.length;
        return version > 0 ? [{ ...blank, version }] : [];
      }
      const { value, version, status, note } = await new VersionReader(address).stored();
      const hasValue = value !== undefined || type.spec.initial !== undefined;
      return hasValue ? [{ ...blank, version, status, note: note ?? null }] : [];
    } catch (error) {
      if (error instanceof CorruptStateError) return [{ ...blank, note: "corrupt" }];
      if (error instanceof RunSupersededError) return [];
      throw error;
    }
  }

  private blank({ spec }: PieceType, name: string | undefined): StateReference {
    const file = expandTemplate(spec.file, { run: this.context.run, ...(name !== undefined && { name }) });
    return { piece: spec.name, name: name ?? null, file, version: null, status: null, note: null };
  }
}
