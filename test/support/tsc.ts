import { packagePath } from "../../src/base/package-path.js";

/** TypeScript 7, which is native and several times faster. */
export const TSC = packagePath("node_modules", "typescript-native", "bin", "tsc");
/** The last compiler that is written in JavaScript, which many users and the linter still need. */
export const TSC_6 = packagePath("node_modules", "typescript", "bin", "tsc");
