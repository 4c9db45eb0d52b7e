/** Escapes that JavaScript and Python do not share, with what to write in their place. */
const REFUSED_ESCAPES: [escape: RegExp, reason: string][] = [
  [/^\\[pP]/, "Unicode property escapes (\\p) are not supported. List the ranges in [...]"],
  [/^\\([1-9]|k)/, "Back-references are not supported"],
  [/^\\[AZz]/, "\\A, \\Z and \\z are not supported. Use ^ and $"],
  [/^\\B/, "\\B is not supported"],
  [/^\\c/, "Control escapes (\\c) are not supported. Use \\xHH"],
  [/^\\u\{/, "\\u{...} is not supported. Write the character itself"],
  [/^\\u[dD][89a-fA-F]/, "Surrogate escapes are not supported. Write the character itself"],
];

const REFUSED_OUTSIDE_CLASSES: [syntax: RegExp, reason: string][] = [
  [/^\(\?<[=!]/, "Look-behind is not supported"],
  [/^\(\?P?</, "Named groups are not supported. Use (...)"],
  [/^\(\?[^:=!]/, "Inline flags and other (?...) groups are not supported, except (?:...), (?=...) and (?!...)"],
  [/^\[\^?\]/, "An empty class is not supported. For a bracket write \\], and for any character [\\s\\S]"],
  [/^[*+?}]\+/, "Possessive quantifiers are not supported"],
];

const LOOK_AHEAD = 4;

/** Why a `pattern` would not mean the same in JavaScript and in Python, if it would not. */
export function patternFault(pattern: string): string | undefined {
  let inClass = false;
  for (let at = 0; at < pattern.length; at++) {
    const rest = pattern.slice(at, at + LOOK_AHEAD);
    const refused = rest.startsWith("\\") ? REFUSED_ESCAPES : inClass ? [] : REFUSED_OUTSIDE_CLASSES;
    const reason = refused.find(([syntax]) => syntax.test(rest))?.[1];
    if (reason) return `${reason}: a pattern must mean the same in JavaScript and Python.`;
    if (rest.startsWith("\\")) at++;
    else if (rest.startsWith("[")) inClass = true;
    else if (rest.startsWith("]")) inClass = false;
  }
  try {
    new RegExp(pattern, "u");
    return undefined;
  } catch (error) {
    return `The pattern is not a regular expression: ${(error as Error).message.split(": ").at(-1)}.`;
  }
}
