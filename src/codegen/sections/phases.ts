import type { SectionCode } from "./section-code.js";

export const phasesCode: SectionCode = {
  name: "phases",
  typescript: () => [],
  python: () => [],
  preview: () => [],
};
