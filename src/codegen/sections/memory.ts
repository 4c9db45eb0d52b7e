import type { SectionCode } from "./section-code.js";

export const memoryCode: SectionCode = {
  name: "memory",
  typescript: () => [],
  python: () => [],
  preview: () => [],
};
