import type { Language } from "./language.js";
import { typescript } from "./typescript/typescript.js";

export const languages: readonly Language[] = [typescript];
