import type { Layer } from "./layer.js";

export const knowledgeLayer: Layer = {
  name: "knowledge",
  open: () => ({ members: () => ({}) }),
};
