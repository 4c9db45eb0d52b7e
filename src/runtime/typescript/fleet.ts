import type * as api from "./api.js";
import { handoffsLayer } from "./handoffs-layer.js";
import { knowledgeLayer } from "./knowledge-layer.js";
import type { Layer } from "./layer.js";
import type { Manifest } from "./manifest.js";
import { memoryLayer } from "./memory-layer.js";
import { OpenedFleet, type OpenOptions, type UntypedState } from "./opened-fleet.js";
import { phasesLayer } from "./phases-layer.js";
import { tasksLayer } from "./tasks-layer.js";

export type { UntypedPiece, UntypedState } from "./opened-fleet.js";

const LAYERS = [tasksLayer, knowledgeLayer, phasesLayer, handoffsLayer, memoryLayer];

type MembersOf<Each> = Each extends Layer<never, infer Members> ? Members : never;

/** Each is there only if the spec has its section. */
export type UntypedMembers = Partial<
  MembersOf<typeof tasksLayer> &
    MembersOf<typeof knowledgeLayer> &
    MembersOf<typeof phasesLayer> &
    MembersOf<typeof handoffsLayer> &
    MembersOf<typeof memoryLayer>
>;
export type UntypedFleet = OpenedFleet<UntypedMembers>;
export type UntypedAgent = api.Agent<UntypedState, Record<string, unknown>, UntypedMembers>;
export type UntypedInvocation = api.Invocation<UntypedState, Record<string, unknown>> & UntypedMembers;

/** Opens a fleet with no generated types, for Fleet State's own calls. Generated code brings only the layers it needs. */
export function openManifest(manifest: Manifest, options: OpenOptions): UntypedFleet {
  return new OpenedFleet(manifest, LAYERS, options);
}
