const NEEDS = " needs";

/**
 * What programs may rely on, as sets of words under a path, such as the flags of a command. A later release may add
 * words and paths, and remove none. It is the other way round with what a path `needs`: callers do not pass a new one.
 */
export class Surface {
  private readonly paths = new Map<string, Set<string>>();

  static parse(text: string): Surface {
    const surface = new Surface();
    for (const line of text.split("\n").filter(Boolean)) {
      const [path, words] = line.split(": ");
      surface.has(path, ...words.split(" "));
    }
    return surface;
  }

  has(path: string, ...words: string[]): void {
    const plain = words.map((word) => word.replace(/[\s:]+/g, "_"));
    if (plain.length > 0) this.paths.set(path, new Set([...(this.paths.get(path) ?? []), ...plain]));
  }

  needs(path: string, ...words: string[]): void {
    this.has(path + NEEDS, ...words);
  }

  /** What would break a program that was written against `released`. */
  breaksFrom(released: Surface): string[] {
    const lost = [...released.paths].flatMap(([path, words]) =>
      path.endsWith(NEEDS) ? [] : this.lacking(path, words).map((word) => `${path} has lost ${word}`),
    );
    const demanded = [...this.paths].flatMap(([path, words]) =>
      path.endsWith(NEEDS) && released.paths.has(path.slice(0, -NEEDS.length))
        ? released.lacking(path, words).map((word) => `${path} ${word} now`)
        : [],
    );
    return [...lost, ...demanded];
  }

  /** The text that `parse` reads. A type that generated code reaches in many ways stands once, by the shortest. */
  abridged(): string {
    const line = (path: string) => {
      const words = this.paths.get(path);
      return words ? `${path}: ${[...words].sort().join(" ")}\n` : "";
    };
    const paths = [...this.paths.keys()].filter((path) => !path.endsWith(NEEDS));
    const kept = new Map<string, string>();
    for (const path of paths.sort((a, b) => b.length - a.length || (a < b ? 1 : -1))) {
      const text = line(path) + line(path + NEEDS);
      const [, language, member] = /^(typescript|python) .*(\.[^.]+)$/.exec(path) ?? [];
      kept.set(language ? language + text.replaceAll(path, member) : path, text);
    }
    return [...kept.values()].sort().join("");
  }

  private lacking(path: string, words: Set<string>): string[] {
    return [...words].filter((word) => !this.paths.get(path)?.has(word));
  }
}
