import type { Layer } from "./layer.js";

export const phasesLayer: Layer = {
  name: "phases",
  open: () => ({ members: () => ({}) }),
};
