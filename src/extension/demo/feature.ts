import type { Feature } from "../feature.js";

export const demo: Feature = () => [];
