/** The parser's one message that quotes the file. */
const REPEATED_KEY = /The key ".*" appears twice/s;

/** A fault in a file of keys, for a reader of one of them: the place may be in a piece that is hidden from it. */
export function unquotedFault(message: string): string {
  return message.replace(REPEATED_KEY, "A key appears twice");
}
