import type { Target } from "../spec/definition.js";
import type { Language } from "./language.js";
import { python } from "./python/python.js";
import { typescript } from "./typescript/typescript.js";

export const languages: Record<Target["language"], Language> = { typescript, python };
