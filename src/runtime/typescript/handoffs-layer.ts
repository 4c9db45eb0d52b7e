import type { Layer } from "./layer.js";

export const handoffsLayer: Layer = {
  name: "handoffs",
  open: () => ({ members: () => ({}) }),
};
