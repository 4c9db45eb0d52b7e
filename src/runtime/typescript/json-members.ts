const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * The top-level keys of a sound JSON object, in order, each with the text of its value. A piece rewrites its own
 * member alone, so the others are never parsed and printed again, which could change them.
 */
export function splitMembers(text: string): Map<string, string> {
  const members = new Map<string, string>();
  let depth = 0;
  let keyStart = text.indexOf("{") + 1;
  let colon = -1;
  for (let at = keyStart; at < text.length && depth >= 0; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) depth++;
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
    else if (code === COLON && depth === 0) colon = at;

    if (colon > keyStart && (depth < 0 || (code === COMMA && depth === 0))) {
      members.set(JSON.parse(text.slice(keyStart, colon)) as string, text.slice(colon + 1, at).trim());
      keyStart = at + 1;
    }
  }
  return members;
}

export function joinMembers(members: ReadonlyMap<string, string>): string {
  const lines = Array.from(members, ([key, valueText]) => `  ${JSON.stringify(key)}: ${valueText}`);
  return lines.length === 0 ? "{}\n" : `{\n${lines.join(",\n")}\n}\n`;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}
