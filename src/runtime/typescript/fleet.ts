import { resolve } from "node:path";
import { agentOf } from "./agent.js";
import type * as api from "./api.js";
import { NewerFormatError, OwnershipError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import { EventTypes } from "./event-types.js";
import { FileStore } from "./file-store.js";
import { type Manifest, MANIFEST_FORMAT } from "./manifest.js";
import { PieceType, requireSegment } from "./piece-type.js";
import { DEFAULT_RUN, newRunId } from "./run-file.js";
import { beginRun } from "./run-reset.js";
import { LiveInvocation } from "./live-invocation.js";
import type { Store } from "./store.js";

/** Every call of every kind of piece. Those that do not apply to one are refused when they are made. */
export type UntypedPiece = api.SingleWriterPiece<unknown> & Pick<api.AppendOnlyPiece<unknown>, "append">;
/** Each piece is a collection if its path has `{name}`. */
export type UntypedState = Record<string, UntypedPiece | api.Collection<UntypedPiece>>;
export type UntypedAgent = api.Agent<UntypedState, Record<string, unknown>>;

/** Opens a fleet with no generated types. Generated code and Fleet State's own writes both come through here. */
export function openManifest(manifest: Manifest, options: api.FleetOptions & { root: string }): UntypedFleet {
  if (manifest.format > MANIFEST_FORMAT) throw new NewerFormatError("The manifest", manifest.format);
  const root = resolve(options.root);
  return new UntypedFleet(manifest, root, new FileStore(root, manifest.events.file, manifest.locks), options.runId);
}

export class UntypedFleet {
  readonly root: string;
  private readonly manifest: Manifest;
  private readonly store: Store;
  private readonly types: PieceType[];
  private readonly events: EventTypes;
  private run: string;

  constructor(manifest: Manifest, root: string, store: Store, runId: string | undefined) {
    this.manifest = manifest;
    this.root = root;
    this.store = store;
    this.types = manifest.pieces.map((piece) => new PieceType(piece, manifest));
    this.events = new EventTypes(manifest);
    this.run = requireSegment(
      "A run's id",
      runId ?? (process.env["FLEET_RUN_ID"] || store.currentRun() || DEFAULT_RUN),
    );
  }

  get runId(): string {
    return this.run;
  }

  get env(): { FLEET_ROOT: string; FLEET_RUN_ID: string } {
    return { FLEET_ROOT: this.root, FLEET_RUN_ID: this.run };
  }

  async startRun({ id = newRunId() }: { id?: string | undefined } = {}): Promise<string> {
    this.run = requireSegment("A run's id", id);
    await beginRun(this.store, this.types, id);
    return id;
  }

  agent(name: string, options: api.AgentOptions<object> = {}): UntypedAgent {
    const { agents } = this.manifest;
    if (agents.includes(name)) return this.actAs(name, options);
    throw new OwnershipError(`The spec has no agent ${JSON.stringify(name)}. It has: ${agents.join(", ") || "none"}.`);
  }

  /** A person acting through Fleet State, who may read and change every piece. Values are validated as ever. */
  operator(options: api.AgentOptions<object> = {}): UntypedAgent {
    return this.actAs(OPERATOR_AGENT, options);
  }

  private actAs(agent: string, { fields, signal }: api.AgentOptions<object>): UntypedAgent {
    const { store, types, events } = this;
    const { leaseMs } = this.manifest.locks;
    const begin = (mustEnd: boolean) =>
      new LiveInvocation({
        store,
        agent,
        run: this.run,
        leaseMs,
        fields: events.checkedFields(fields),
        signal,
        mustEnd,
      });
    return agentOf({ types, events, begin }) as UntypedAgent;
  }
}
