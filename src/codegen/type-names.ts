import { definitionName } from "../runtime/typescript/json-schema.js";
import { isObject } from "../runtime/typescript/json-value.js";
import type { Spec } from "../spec/definition.js";

/** Hands out class and type names for the spec's names: ASCII, PascalCase, and each only once. */
export class TypeNames {
  /** The type of each of the spec's `$defs`, which have the first choice. */
  readonly definitions: ReadonlyMap<string, string>;
  private readonly taken: Set<string>;

  constructor(reserved: Iterable<string>, { $defs }: Spec) {
    this.taken = new Set(reserved);
    this.definitions = new Map(Object.keys($defs).map((name) => [name, this.claim(name)]));
  }

  /** `my-piece` → `MyPiece`, and `MyPiece2` if that one is taken. */
  claim(name: string, suffix = ""): string {
    const base = pascalCase(name) + suffix;
    let claimed = base;
    for (let count = 2; this.taken.has(claimed); count++) claimed = `${base}${count}`;
    this.taken.add(claimed);
    return claimed;
  }

  /** As `claim`. But a piece `plan` whose schema only refers to the definition `Plan` is of that type, not a `Plan2`. */
  claimFor(schema: unknown, name: string, suffix = ""): string {
    const { $ref, description: _description, ...others } = isObject(schema) ? schema : {};
    const target = typeof $ref === "string" && Object.keys(others).length === 0 ? definitionName($ref) : undefined;
    const isNamesake = target !== undefined && pascalCase(target) === pascalCase(name) + suffix;
    return (isNamesake && this.definitions.get(target)) || this.claim(name, suffix);
  }
}

/** `résumé` → `Resume`, `2fast` → `Type2fast`. */
function pascalCase(name: string): string {
  const words =
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Za-z0-9]+/g) ?? [];
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(joined) ? joined : `Type${joined}`;
}
