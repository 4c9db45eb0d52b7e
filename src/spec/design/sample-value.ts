import { getOwn } from "../../runtime/typescript/json-value.js";
import { fieldsOf, requiredOf } from "./schema-changes.js";
import { type Keywords, keywordsOf, sharedName } from "./schema-kind.js";

/** Schemas that require each other many times over would otherwise give a value of any size. */
const MAX_PARTS = 500;

/** The plainest value of a schema's shape, as a start for a person to change. It does not try to match a `pattern`. */
export function sampleValue(root: unknown, definitions: Record<string, unknown>, text = "…"): unknown {
  let parts = 0;

  const sample = (schema: unknown): unknown => {
    const keywords = keywordsOf(schema);
    if (++parts > MAX_PARTS) return null;
    if ("const" in keywords) return keywords.const;
    if (Array.isArray(keywords.enum)) return (keywords.enum as unknown[])[0] ?? null;
    const shared = sharedName(schema);
    if (shared !== undefined) return sample(getOwn(definitions, shared));

    const [type = "properties" in keywords ? "object" : undefined] = [keywords.type].flat();
    const { anyOf, oneOf, allOf, ...plain } = keywords;
    const either = anyOf ?? oneOf;
    const branches = [...listOf(either).slice(0, 1), ...listOf(allOf)];
    if (branches.length > 0) return merged([...(type === undefined ? [] : [plain]), ...branches].map(sample));

    switch (type) {
      case "string":
        return text.padEnd(count(keywords.minLength), "…");
      case "number":
      case "integer":
        return sampleNumber(keywords, type === "integer");
      case "boolean":
        return false;
      case "null":
        return null;
      case "array": {
        const first = listOf(keywords.prefixItems);
        const length = Math.max(first.length, count(keywords.minItems));
        return Array.from({ length }, (_, index) => sample(first[index] ?? keywords.items));
      }
      default:
        return Object.fromEntries(requiredOf(schema).map((name) => [name, sample(getOwn(fieldsOf(schema), name))]));
    }
  };
  return sample(root);
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function count(value: unknown): number {
  return typeof value === "number" ? Math.min(value, MAX_PARTS) : 0;
}

function merged(values: unknown[]): unknown {
  const plain = values.findIndex((value) => keywordsOf(value) !== value);
  return plain >= 0 ? values[plain] : Object.fromEntries(values.flatMap((value) => Object.entries(keywordsOf(value))));
}

function sampleNumber(keywords: Keywords, whole: boolean): number {
  const limits = keywords as Record<string, number | undefined>;
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = limits;
  const low = Math.max(minimum, exclusiveMinimum);
  const high = Math.min(maximum, exclusiveMaximum);
  const step = limits.multipleOf ?? 1;
  const multiples = [
    Math.ceil(low / step),
    Math.floor(low / step) + 1,
    Math.floor(high / step),
    Math.ceil(high / step) - 1,
  ];
  const candidates = [0, ...multiples.map((times) => times * step), ...(whole ? [] : [(low + high) / 2])];
  const fits = (value: number): boolean =>
    value >= minimum && value <= maximum && value > exclusiveMinimum && value < exclusiveMaximum;
  return candidates.find(fits) ?? 0;
}
