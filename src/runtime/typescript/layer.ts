import type { SectionSummary } from "./api.js";
import type { Journal } from "./journal.js";
import type { BeforeEnd, LiveInvocation } from "./live-invocation.js";
import type { Manifest, SectionName } from "./manifest.js";
import type { Address } from "./piece-reader.js";
import type { PieceType } from "./piece-type.js";
import type { Restorer } from "./restorer.js";
import type { RunView } from "./run-view.js";
import type { Store } from "./store.js";
import type { ValuePiece } from "./value-piece.js";

/** The calls of one section of the spec, built from the pieces that the section implies. */
export interface Layer<Settings = never, Members extends object = object> {
  name: SectionName;
  /** Called once for each fleet handle whose spec has the section. */
  open(settings: Settings, fleet: LayerFleet): OpenedLayer<Members>;
}

export interface OpenedLayer<Members extends object = object> {
  /** What it adds to `me`. Every agent gets all of it, so that a call which the types forbid gets its reason. */
  members(context: LayerContext): Members;
  summary?(run: string): Promise<SectionSummary | undefined>;
  restorer?: Restorer;
}

/** What a handle knows of its surroundings, apart from its root. */
export interface Surroundings {
  /** The spec's folder, if it can be found. */
  specFolder?: (() => string | undefined) | undefined;
  /** Makes an agent's calls to Fleet State's tools, in place of a child process. */
  tools?:
    | {
        of(agent: string): {
          call(tool: string, args: object, options: { run: string; signal?: AbortSignal }): Promise<unknown>;
        };
      }
    | undefined;
}

export interface LayerFleet extends Surroundings {
  manifest: Manifest;
  root: string;
  store: Store;
  journal: Journal;
  type(piece: string): PieceType;
}

/** One invocation, as a layer sees it. `name` picks a member of a collection. */
export interface LayerContext {
  invocation: LiveInvocation;
  run: string;
  /** The pieces that the spec declares. */
  view: RunView;
  address(piece: string, name?: string): Address;
  value(piece: string, name?: string): ValuePiece;
  beforeEnd(hook: BeforeEnd): void;
  /** Another layer's members, if the spec has its section. */
  peer<Members>(section: SectionName): Members | undefined;
}
