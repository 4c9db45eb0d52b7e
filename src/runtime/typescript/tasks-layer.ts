import type { Layer } from "./layer.js";

export const tasksLayer: Layer = {
  name: "tasks",
  open: () => ({ members: () => ({}) }),
};
