// Writes the files that are derived from the source. With --check it writes nothing, and fails if one has drifted.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isObject } from "../src/runtime/typescript/json-value.js";
import { packagePath } from "../src/base/package-path.js";
import { emittedSpecSchema } from "../src/spec/emitted-schema.js";

const readJson = (path: string): Record<string, unknown> =>
  JSON.parse(readFileSync(path, "utf8")) as Record<string, unknown>;

/** Joins lists and merges objects. Two features that set one plain value are a mistake. */
function merge(a: unknown, b: unknown): unknown {
  if (a === undefined || b === undefined) return a ?? b;
  if (Array.isArray(a) && Array.isArray(b)) return [...(a as unknown[]), ...(b as unknown[])];
  if (!isObject(a) || !isObject(b)) throw new Error(`Two features contribute ${JSON.stringify([a, b])} to one field.`);
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, merge(a[key], b[key])]));
}

/** Each feature keeps its commands, menus and settings beside its code, in `contributes.json`. */
function manifest(): Record<string, unknown> {
  const parts = readdirSync(packagePath("src", "extension"))
    .sort()
    .map((feature) => packagePath("src", "extension", feature, "contributes.json"))
    .filter((path) => existsSync(path))
    .map(readJson);
  const { activationEvents, ...contributes } = parts.reduce<unknown>(merge, {}) as Record<string, unknown>;
  return { ...readJson(packagePath("package.json")), activationEvents, contributes };
}

const derived = { "schemas/state-spec.schema.json": emittedSpecSchema(), "package.json": manifest() };
for (const [file, value] of Object.entries(derived)) {
  const path = packagePath(file);
  const text = `${JSON.stringify(value, null, 2)}\n`;
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`${file} is out of date. Run: npm run emit`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, text);
  }
}
