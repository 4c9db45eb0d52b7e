import { isDemo } from "../../demo/demo-fleet.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { StateSummary } from "../../fleet/state/summary.js";
import { contextKey } from "../context-key.js";
import { SECTIONS, sectionsOf } from "../fleets/sections-of.js";

const setFleets = contextKey("fleetState.fleets");
const setHasSpec = contextKey("fleetState.hasSpec");
const setHasDemo = contextKey("fleetState.hasDemo");
const setHasLock = contextKey("fleetState.hasLock");
const setSections = contextKey("fleetState.sections");

/** Tells the menus what the window's fleets have, so that they offer only the commands that can work. */
export function updateMenus(fleets: readonly Fleet[], summaries: readonly StateSummary[]): void {
  // Until the first search has ended the key is unset, and the tree says that it is looking.
  setFleets(fleets.length > 0 ? "some" : "none");
  setHasSpec(fleets.some(({ loaded }) => loaded));
  setHasDemo(fleets.some(({ loaded }) => loaded && isDemo(loaded)));
  setHasLock(summaries.some(({ isLocked }) => isLocked));

  const sections = new Set(fleets.flatMap(sectionsOf));
  if (summaries.some(({ transitionLogs }) => transitionLogs.length > 0)) sections.add("tasks");
  setSections(SECTIONS.filter((section) => sections.has(section)).join(" "));
}
