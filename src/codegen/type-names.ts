/** Hands out class and type names for the spec's names: ASCII, PascalCase, and each only once. */
export class TypeNames {
  private readonly taken: Set<string>;

  constructor(reserved: Iterable<string>) {
    this.taken = new Set(reserved);
  }

  /** `my-piece` → `MyPiece`, `résumé` → `Resume`, `2fast` → `Type2fast`, and `MyPiece2` if that one is taken. */
  claim(name: string, suffix = ""): string {
    const words =
      name
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .match(/[A-Za-z0-9]+/g) ?? [];
    const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
    const base = (/^[A-Z]/.test(joined) ? joined : `Type${joined}`) + suffix;
    let claimed = base;
    for (let count = 2; this.taken.has(claimed); count++) claimed = `${base}${count}`;
    this.taken.add(claimed);
    return claimed;
  }
}
