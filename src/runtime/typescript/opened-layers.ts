import type { RunSummary, SectionSummary } from "./api.js";
import type { Layer, LayerContext, LayerFleet, OpenedLayer } from "./layer.js";
import type { LiveInvocation } from "./live-invocation.js";
import type { SectionName } from "./manifest.js";
import type { Address } from "./piece-reader.js";
import { requireSegment } from "./piece-type.js";
import type { Restorer } from "./restorer.js";
import type { RunView } from "./run-view.js";
import { ValuePiece } from "./value-piece.js";

/** One fleet handle's layers: those whose sections its spec has. */
export class OpenedLayers {
  private readonly fleet: LayerFleet;
  private readonly layers = new Map<SectionName, OpenedLayer>();

  constructor(layers: readonly Layer[], fleet: LayerFleet) {
    this.fleet = fleet;
    for (const layer of layers) {
      const settings = fleet.manifest.sections?.[layer.name];
      if (settings !== undefined) this.layers.set(layer.name, layer.open(settings as never, fleet));
    }
  }

  restorerOf(piece: string): Restorer | undefined {
    return [...this.layers.values()].find(({ restorer }) => restorer?.piece === piece)?.restorer;
  }

  membersFor(invocation: LiveInvocation, view: RunView): object {
    const { run } = view;
    const entered = new Map<SectionName, object | undefined>();
    const address = (piece: string, name?: string): Address => ({
      invocation,
      type: this.fleet.type(piece),
      run,
      name: name === undefined ? undefined : requireSegment(`A name in ${piece}`, name),
    });
    const context: LayerContext = {
      invocation,
      run,
      view,
      address,
      value: (piece, name) => new ValuePiece(address(piece, name)),
      beforeEnd: (hook) => invocation.beforeEnd(hook),
      peer: <Members>(section: SectionName) => {
        if (!entered.has(section)) entered.set(section, this.layers.get(section)?.members(context));
        return entered.get(section) as Members | undefined;
      },
    };
    return Object.assign({}, ...Array.from(this.layers.keys(), (section) => context.peer(section))) as object;
  }

  /** The summary with what the layers have to add. */
  async extend(summary: Omit<RunSummary, "sections">): Promise<RunSummary> {
    const added: [SectionName, SectionSummary][] = [];
    for (const [section, layer] of this.layers) {
      const part = await layer.summary?.(summary.runId);
      if (part) added.push([section, part]);
    }
    const text = [summary.text, ...added.map(([, part]) => part.text)].join("\n");
    return { ...summary, text, sections: Object.fromEntries(added) };
  }
}
