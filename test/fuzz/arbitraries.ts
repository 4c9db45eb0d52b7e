import fc from "fast-check";

/** Texts made of these parts, with any other character now and then. */
export function textOf(parts: string[], maxLength = 8) {
  const other = fc.string({ unit: "binary", minLength: 1, maxLength: 1 });
  return fc.string({ unit: fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...parts) }, other), maxLength });
}

/** JSON values in which `__proto__` is a key like any other. */
export function jsonOf(key: fc.Arbitrary<string>, scalar: fc.Arbitrary<unknown>) {
  return fc.letrec<{ json: any }>((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie("json"), { maxLength: 4 }),
      fc.array(fc.tuple(key, tie("json")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).json;
}
