import { resolve } from "node:path";
import { agentOf } from "./agent.js";
import type * as api from "./api.js";
import { NewerFormatError, OwnershipError, UsageError } from "./errors.js";
import { EventTypes } from "./event-types.js";
import { FileStore } from "./file-store.js";
import { Journal } from "./journal.js";
import type { Layer, Surroundings } from "./layer.js";
import { isImplied, type Manifest, MANIFEST_FORMAT } from "./manifest.js";
import { OpenedLayers } from "./opened-layers.js";
import { PieceType, requireSegment } from "./piece-type.js";
import { DEFAULT_RUN, newRunId } from "./run-file.js";
import { beginRun } from "./run-reset.js";
import { LiveInvocation } from "./live-invocation.js";
import type { RunView } from "./run-view.js";
import type { Store } from "./store.js";
import { summaryOf } from "./summary.js";

/** Every call of every kind of piece. Those that do not apply to one are refused when they are made. */
export type UntypedPiece = api.SingleWriterPiece<unknown> & Pick<api.AppendOnlyPiece<unknown>, "append">;
/** Each piece is a collection if its path has `{name}`. */
export type UntypedState = Record<string, UntypedPiece | api.Collection<UntypedPiece>>;
export type UntypedAgent<Members> = api.Agent<UntypedState, Record<string, unknown>, Members>;

export interface OpenOptions extends api.FleetOptions, Surroundings {
  root: string;
  /** In place of the root's files. */
  store?: Store | undefined;
}

/** A fleet with no generated types. Generated code and Fleet State's own writes both come through here. */
export class OpenedFleet<Members> {
  readonly root: string;
  private readonly manifest: Manifest;
  private readonly store: Store;
  private readonly journal: Journal;
  private readonly types: Map<string, PieceType>;
  private readonly declared: PieceType[];
  private readonly events: EventTypes;
  private readonly layers: OpenedLayers;
  private run: string;

  constructor(manifest: Manifest, layers: readonly Layer[], options: OpenOptions) {
    if (manifest.format > MANIFEST_FORMAT) throw new NewerFormatError("The manifest", manifest.format);
    const { runId, specFolder, tools } = options;
    const root = (this.root = resolve(options.root));
    const store = (this.store = options.store ?? new FileStore(root, manifest.events.file, manifest.locks));
    const journal = (this.journal = new Journal(root, manifest.events.file));
    this.manifest = manifest;
    this.types = new Map(manifest.pieces.map((piece) => [piece.name, new PieceType(piece, manifest)]));
    this.declared = [...this.types.values()].filter(({ spec }) => !isImplied(spec.name));
    this.events = new EventTypes(manifest);
    this.run = requireSegment(
      "A run's id",
      runId ?? (process.env["FLEET_RUN_ID"] || store.currentRun() || DEFAULT_RUN),
    );
    const type = (piece: string): PieceType => this.typeOf(piece);
    this.layers = new OpenedLayers(layers, { manifest, root, store, journal, type, specFolder, tools });
  }

  get runId(): string {
    return this.run;
  }

  get env(): { FLEET_ROOT: string; FLEET_RUN_ID: string } {
    return { FLEET_ROOT: this.root, FLEET_RUN_ID: this.run };
  }

  async startRun({ id = newRunId() }: { id?: string | undefined } = {}): Promise<string> {
    this.run = requireSegment("A run's id", id);
    await beginRun(this.store, [...this.types.values()], id);
    return id;
  }

  async summary(): Promise<api.RunSummary> {
    return this.layers.extend(await summaryOf(this.viewOf(this.run)));
  }

  agent(name: string, options: api.AgentOptions<object> = {}): UntypedAgent<Members> {
    const { agents } = this.manifest;
    if (agents.includes(name)) return this.actAs(name, options);
    throw new OwnershipError(`The spec has no agent ${JSON.stringify(name)}. It has: ${agents.join(", ") || "none"}.`);
  }

  protected actAs(agent: string, options: api.AgentOptions<object>): UntypedAgent<Members> {
    return agentOf({
      events: this.events,
      layers: this.layers,
      viewOf: (run) => this.viewOf(run),
      begin: (mustEnd) => this.begin(agent, options, mustEnd),
    }) as UntypedAgent<Members>;
  }

  private begin(agent: string, options: api.AgentOptions<object>, mustEnd: boolean): LiveInvocation {
    const { store, run } = this;
    const { leaseMs } = this.manifest.locks;
    const fields = this.events.checkedFields(options.fields);
    return new LiveInvocation({ store, agent, run, leaseMs, fields, signal: options.signal, mustEnd });
  }

  private viewOf(run: string): RunView {
    const { store, declared, journal } = this;
    const view = { store, types: declared, journal, agents: this.manifest.agents, run };
    const restorerOf = (piece: string) => this.layers.restorerOf(piece);
    return {
      ...view,
      whole: () => ({ ...view, types: [...new Set([...declared, ...this.types.values()])], restorerOf }),
    };
  }

  private typeOf(piece: string): PieceType {
    const type = this.types.get(piece);
    if (!type) throw new UsageError(`The spec has no piece ${JSON.stringify(piece)}.`);
    return type;
  }
}
