import { peekPhase, type PhaseRecord } from "../../runtime/typescript/phases-layer.js";
import type { PhasesSettings } from "../../runtime/typescript/phases-settings.js";
import { asOperator, type RunPlace, settingsOf, sourceOf } from "./run-place.js";

export interface PhaseView extends PhaseRecord {
  /** Where it can go from here, and the agents that may take it there. A person always may. */
  moves: { to: string; by: string[] }[];
}

/** It takes no lock and writes nothing. A damaged file is a `CorruptStateError`. */
export function readPhase(place: RunPlace): PhaseView {
  const settings = settingsOf<PhasesSettings>(place, "phases");
  const record = peekPhase(settings, sourceOf(place.manifest, place.root), place.run);
  const moves = settings.moves.filter(({ from }) => from === record.phase).map(({ to, by }) => ({ to, by }));
  return { ...record, moves };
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
