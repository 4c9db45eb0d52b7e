/** A name as one word of a command that a message offers for pasting. Python's `shlex.quote` gives the same. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}
