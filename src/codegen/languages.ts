import type { Language } from "./language.js";
import { python } from "./python/python.js";
import { typescript } from "./typescript/typescript.js";

export const languages: readonly Language[] = [typescript, python];
