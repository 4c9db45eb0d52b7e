import type { SectionCode } from "./section-code.js";

export const knowledgeCode: SectionCode = {
  name: "knowledge",
  typescript: () => [],
  python: () => [],
  preview: () => [],
};
