export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Looks a key up without finding `constructor` and its kin on the prototype. */
export function getOwn<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The keys that JSON would hold: as with an optional field in TypeScript, `undefined` stands for absent. */
export function keysOf(object: Readonly<Record<string, unknown>>): string[] {
  const keys = Object.keys(object);
  for (const key of keys) {
    if (object[key] === undefined) return keys.filter((each) => object[each] !== undefined);
  }
  return keys;
}

/** Assigns a key, `__proto__` included, as an ordinary property. */
export function setOwn<T>(object: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function cloneJson<T>(value: T): T {
  if (Array.isArray(value)) return value.map(cloneJson) as T;
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const key of keysOf(value)) setOwn(copy, key, cloneJson(value[key]));
  return copy as T;
}

/** Equality as JSON Schema has it: the order of keys does not count, nor by default the sign of zero. */
export function sameJson(a: unknown, b: unknown, sameScalar = strictlyEqual): boolean {
  if (typeof a !== "object" || a === null) return sameScalar(a, b);
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => sameJson(item, b[at], sameScalar));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const keys = keysOf(a);
  return keys.length === keysOf(b).length && keys.every((key) => sameJson(a[key], getOwn(b, key), sameScalar));
}

function strictlyEqual(a: unknown, b: unknown): boolean {
  return a === b;
}

/** A text that two values share exactly when `sameJson` holds for them. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = keysOf(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`).join(",")}}`;
}

/** `JSON.stringify`, except that negative zero keeps its sign, in the spelling that Python also reads as one. */
export function jsonText(value: unknown, indent?: number): string {
  if (!hasNegativeZero(value)) return JSON.stringify(value, null, indent);
  const plain = JSON.stringify(value);
  let marker: string;
  do marker = `zero${Math.random()}`;
  while (plain.includes(marker));
  const marked = JSON.stringify(value, (_key, item: unknown) => (Object.is(item, -0) ? marker : item), indent);
  return marked.replaceAll(`"${marker}"`, "-0.0");
}

function hasNegativeZero(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return Object.is(value, -0);
  return (Array.isArray(value) ? value : Object.values(value)).some(hasNegativeZero);
}
