// Text that would do something if it were not kept as text. All that it could do is harmless: add an `x-mark` element,
// link to VS Code's `noop` command, show a missing image or the squirrel icon, or restyle a terminal.
export const MARKUP = "<x-mark>$(squirrel)![i](command:noop)";

/** The most that a spec allows in a name. `tag` tells one from another. */
export const name = (tag: string) => `${tag}${MARKUP}"""'\`\${x}\\*/&lt;`;

/** The most that a spec allows in a file's name. */
export const fileName = (tag: string) => `${tag}${MARKUP}"'\`; x`;

/** The most that the accessors allow in a run's id or a member's name. */
export const segment = (tag: string) => `${fileName(tag)}\u202e\u2028z`;

/** CSI, OSC, their C1 forms, a return, a backspace, and line and direction controls. What follows the newline would pass for a line of ours. */
const CONTROLS = "\u001b[31m\u001b]0;t\u0007\u009b1m\u009d0;t\u009c\r\b\u202e\u2066\u2028\nFORGED";

/** For whatever takes any text: descriptions, notes, values, and all of a foreign log. */
export const text = (tag: string) => `${name(tag)}${CONTROLS}`;

/** The most that a file system allows in a name. */
export const foreignFileName = (tag: string) => `${fileName(tag)}${CONTROLS}`;

/** What acts on a terminal, or reorders a line. Written apart from the product's own list, which it checks. */
export const LIVE_CHARACTERS = /(?![\n\t])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;

/** How a person must see a text: as itself, with each control spelt as in a JSON string. */
export function spelt(text: string): string {
  const short = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  const spell = (control) => short[control] ?? `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(new RegExp(`[\n\t]|${LIVE_CHARACTERS.source}`, "gu"), spell);
}
