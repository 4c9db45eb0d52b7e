import type { Feature } from "../feature.js";

export const logPanel: Feature = () => [];
