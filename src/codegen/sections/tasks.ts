import type { SectionCode } from "./section-code.js";

export const tasksCode: SectionCode = {
  name: "tasks",
  typescript: () => [],
  python: () => [],
  preview: () => [],
};
