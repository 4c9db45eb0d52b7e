// Every test file runs this first, so every use of fast-check gives the same cases each time.
// PROPERTY_SEED, a whole number, picks other cases, and PROPERTY_SCALE multiplies how many each property tries.
import { vi } from "vitest";

if (process.env.PROPERTY_SCALE) vi.setConfig({ testTimeout: 0 });

// A test's own seed and count would win over `fc.configureGlobal`, and files with no property would pay for the import.
vi.mock("fast-check", async (importOriginal) => {
  const original = await importOriginal<typeof import("fast-check")>();
  const [offset, scale] = [wholeNumber("PROPERTY_SEED", 0), wholeNumber("PROPERTY_SCALE", 1)];
  const seeded = (options: any = {}) => {
    const { seed = 0, numRuns = 100, ...rest } = typeof options === "number" ? { numRuns: options } : options;
    return { ...rest, seed: seed + offset, numRuns };
  };
  const assert = (property, options) => {
    const { numRuns, ...rest } = seeded(options);
    return original.assert(property, { ...rest, numRuns: numRuns * scale });
  };
  const sample = (arbitrary, options) => original.sample(arbitrary, seeded(options));
  return { ...original, assert, sample, default: { ...original.default, assert, sample } };

  function wholeNumber(variable: string, least: number): number {
    const value = Number(process.env[variable] || least);
    if (Number.isInteger(value) && value >= least) return value;
    throw new Error(`${variable} must be a whole number from ${least}, not ${process.env[variable]}.`);
  }
});
