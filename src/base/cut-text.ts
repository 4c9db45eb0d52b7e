/** At most `length` UTF-16 units of a text, never half of a character, and then `…` if there was more. */
export function cutText(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
