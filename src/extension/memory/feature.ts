import { Refusal } from "../../base/refusal.js";
import type { Fleet } from "../../fleet/fleet.js";
import { PanelSet } from "../coordination/panel-set.js";
import { command, type Feature } from "../feature.js";
import { type Argument, requestOf } from "../row-request.js";
import { MemoryPanel } from "./memory-panel.js";

const hasSpec = (fleet: Fleet): boolean => fleet.loaded !== undefined;
const hasMemory = (fleet: Fleet): boolean => Object.keys(fleet.loaded?.spec.memory ?? {}).length > 0;

/** The Memory view. For a spec with no collection, it says how to add one. */
export const memory: Feature = (host) => {
  const { fleets } = host;
  const panels = new PanelSet(host, "fleetState.memory", "Memory", MemoryPanel);

  async function showMemory(argument: Argument<{ collection?: string }>): Promise<void> {
    await fleets.ready;
    const fits = [hasMemory, hasSpec].find((test) => fleets.all.some(test));
    if (!fits) throw new Refusal("Memory is declared in a spec, and there is none. Run Fleet State: New State Spec.");
    const fleet = await fleets.pick(argument, fits);
    const { collection } = requestOf(argument);
    const panel = fleet && panels.show({ fleetId: fleet.id });
    if (collection !== undefined) panel?.goTo(collection);
  }

  return [panels, command("fleetState.showMemory", showMemory)];
};
