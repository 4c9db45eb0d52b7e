import { PHASE_CHANGED, PHASE_PIECE } from "./phases-settings.js";
import { type Restorer, ROLLBACK_NOTE } from "./restorer.js";

/** `initial` is the piece's. */
export function phaseRestorer(initial: unknown): Restorer {
  return {
    piece: PHASE_PIECE,
    restored: (then) => then ?? initial,
    announcement(now, next) {
      const [from = null, to] = [now, next].map((record) => (record as { phase: string } | undefined)?.phase);
      return { type: PHASE_CHANGED, payload: { from, to, note: ROLLBACK_NOTE } };
    },
  };
}
