export const HANDOFFS_PIECE = "@handoffs";
export const HANDOFFS_FORMAT = 1;

/** `manifest.sections.handoffs`. */
export interface HandoffsSettings {
  /** One for each agent that may send, with `*` spelt out. */
  routes: { from: string; to: string[] }[];
  maxRounds: number;
  maxDeliveries: number;
  tokenBudget: number;
  private: string[];
}
