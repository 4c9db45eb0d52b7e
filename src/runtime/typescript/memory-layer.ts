import type { Layer } from "./layer.js";

export const memoryLayer: Layer = {
  name: "memory",
  open: () => ({ members: () => ({}) }),
};
