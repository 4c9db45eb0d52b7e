import type { Feature } from "../feature.js";

export const mcp: Feature = () => [];
