export const PHASE_PIECE = "@phase";
export const PHASE_FORMAT = 1;
export const PHASE_CHANGED = "phase_changed";

export interface PhaseMove {
  from: string;
  to: string;
  /** With `*` spelt out. */
  by: string[];
}

export interface PhasesSettings {
  /** In the spec's order. */
  states: string[];
  initial: string;
  moves: PhaseMove[];
}
