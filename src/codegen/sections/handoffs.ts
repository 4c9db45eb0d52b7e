import type { SectionCode } from "./section-code.js";

export const handoffsCode: SectionCode = {
  name: "handoffs",
  typescript: () => [],
  python: () => [],
  preview: () => [],
};
