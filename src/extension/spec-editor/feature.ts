import type { Feature } from "../feature.js";

export const specEditor: Feature = () => [];
