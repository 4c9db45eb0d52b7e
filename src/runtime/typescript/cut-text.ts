/** At most `count` code points, as Python slices. Cutting by UTF-16 units could leave half of an emoji. */
export function firstCharacters(text: string, count: number): string {
  return text.length <= count
    ? text
    : Array.from(text.slice(0, 2 * count))
        .slice(0, count)
        .join("");
}

/** At most `length` code points, of which the last is `…` if there were more. */
export function shortened(text: string, length: number): string {
  return firstCharacters(text, length) === text ? text : `${firstCharacters(text, length - 1)}…`;
}
