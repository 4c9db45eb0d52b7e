import { EVERY_AGENT } from "./definition-parts.js";
import type { Spec } from "./definition.js";

/** A piece or a memory collection. */
export interface Guarded {
  writers: string[];
  readers: string[];
}

export function mayWrite(guarded: Guarded, agent: string): boolean {
  return grants(guarded.writers, agent);
}

export function mayRead(guarded: Guarded, agent: string): boolean {
  return grants(guarded.readers, agent) || mayWrite(guarded, agent);
}

/** The spec's agents that may write it, with `*` spelt out. */
export function writersOf(spec: Spec, guarded: Guarded): string[] {
  return Object.keys(spec.agents).filter((agent) => mayWrite(guarded, agent));
}

/** The spec's agents that may read it, writers included. */
export function readersOf(spec: Spec, guarded: Guarded): string[] {
  return Object.keys(spec.agents).filter((agent) => mayRead(guarded, agent));
}

function grants(names: readonly string[], agent: string): boolean {
  return names.includes(EVERY_AGENT) || names.includes(agent);
}
