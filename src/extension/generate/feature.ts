import type { Feature } from "../feature.js";

export const generate: Feature = () => [];
