import type { Feature } from "../feature.js";

export const stateTree: Feature = () => [];
