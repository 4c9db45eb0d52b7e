import type { Manifest } from "../../runtime/typescript/manifest.js";
import { peekPhase, type PhaseRecord } from "../../runtime/typescript/phases-layer.js";
import { PHASE_PIECE, type PhasesSettings } from "../../runtime/typescript/phases-settings.js";
import { asOperator, type RunPlace, runsWith, settingsOf, sourceOf } from "./tasks-place.js";

export interface PhaseView extends PhaseRecord {
  /** Every phase, in the spec's order. */
  phases: string[];
  /** Where it can go from here, and the agents that may take it there. A person always may. */
  moves: { to: string; by: string[] }[];
  /** The file to watch, relative to the root. It is absent before the first move. */
  file: string;
}

/** It takes no lock and writes nothing. A damaged file is a `CorruptStateError`. */
export function readPhase(place: RunPlace): PhaseView {
  const settings = settingsOf<PhasesSettings>(place, "phases");
  const source = sourceOf(place.manifest, place.root);
  const record = peekPhase(settings, source, place.run);
  return {
    ...record,
    phases: settings.states,
    moves: settings.moves.filter(({ from }) => from === record.phase).map(({ to, by }) => ({ to, by })),
    file: source.type(PHASE_PIECE).fileOf(place.run, undefined).path,
  };
}

/** Those that have made a move. None if all runs share one phase. */
export function runsWithPhase(manifest: Manifest, root: string): string[] {
  return manifest.sections?.phases ? runsWith(manifest, root, PHASE_PIECE) : [];
}

/** Makes a move as a person. With `from`, only if that is still the phase. */
export async function movePhase(
  place: RunPlace,
  to: string,
  options: { note?: string | undefined; from?: string | undefined } = {},
): Promise<void> {
  settingsOf(place, "phases");
  await asOperator(place, (me) => me.phase!.to(to, options));
}
