import type { Feature } from "../feature.js";

export const drift: Feature = () => [];
