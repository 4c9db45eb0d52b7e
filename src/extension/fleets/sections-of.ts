import { Refusal } from "../../base/refusal.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { WorkspaceFleets } from "./workspace-fleets.js";

export const SECTIONS = ["tasks", "knowledge", "phases", "handoffs"] as const;
export type Section = (typeof SECTIONS)[number];

/** The kinds of coordination that a fleet's spec switches on. */
export function sectionsOf(fleet: Fleet | undefined): Section[] {
  return SECTIONS.filter((section) => fleet?.loaded?.spec[section]);
}

/** The fleet that a command is about, among those that have a section. */
export async function pickWithSection(
  fleets: WorkspaceFleets,
  section: Section,
  argument: unknown,
): Promise<Fleet | undefined> {
  await fleets.ready;
  const fits = (fleet: Fleet): boolean => sectionsOf(fleet).includes(section);
  if (fleets.all.some(fits)) return fleets.pick(argument, fits);
  throw new Refusal(`No fleet in this window has ${section}. To switch that on, add "${section}": {} to its spec.`);
}
