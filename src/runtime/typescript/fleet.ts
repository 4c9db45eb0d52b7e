import type * as api from "./api.js";
import { OPERATOR_AGENT } from "./event.js";
import { handoffsLayer } from "./handoffs-layer.js";
import { knowledgeLayer } from "./knowledge-layer.js";
import type { Layer } from "./layer.js";
import type { Manifest } from "./manifest.js";
import { memoryLayer } from "./memory-layer.js";
import { OpenedFleet, type OpenOptions, type UntypedAgent, type UntypedState } from "./opened-fleet.js";
import { phasesLayer } from "./phases-layer.js";
import { tasksLayer } from "./tasks-layer.js";

export type { UntypedPiece, UntypedState } from "./opened-fleet.js";

const LAYERS = [tasksLayer, knowledgeLayer, phasesLayer, handoffsLayer, memoryLayer];

type MembersOf<Each> = Each extends Layer<never, infer Members> ? Members : never;

/** Each is there only if the spec has its section. */
type UntypedMembers = Partial<
  MembersOf<typeof tasksLayer> &
    MembersOf<typeof knowledgeLayer> &
    MembersOf<typeof phasesLayer> &
    MembersOf<typeof handoffsLayer> &
    MembersOf<typeof memoryLayer>
>;
export type UntypedInvocation = api.Invocation<UntypedState, Record<string, unknown>> & UntypedMembers;

/** Generated code does not bring this module, so no agent can act as the operator by mistake. */
export class UntypedFleet extends OpenedFleet<UntypedMembers> {
  /** A person acting through Fleet State, who may read and change every piece. Values are validated as ever. */
  operator(): UntypedAgent<UntypedMembers> {
    return this.actAs(OPERATOR_AGENT, {});
  }
}

/** Opens a fleet with no generated types, for Fleet State's own calls. Generated code brings only the layers it needs. */
export function openManifest(manifest: Manifest, options: OpenOptions): UntypedFleet {
  return new UntypedFleet(manifest, LAYERS, options);
}
