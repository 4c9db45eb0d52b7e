import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export type JsonPath = (string | number)[];

/** A stretch of text that is wrong, and why. */
interface TextProblem {
  message: string;
  offset: number;
  length: number;
}

/** Deeper text is refused, since every walk over a tree recurses. */
export const MAX_JSON_DEPTH = 200;

const SYNTAX_MESSAGES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: "This is not JSON. Names and text go in double quotes.",
  InvalidNumberFormat: "This is not a number.",
  PropertyNameExpected: "A name in double quotes is expected here.",
  ValueExpected: "A value is expected here.",
  ColonExpected: "A colon is expected here.",
  CommaExpected: "A comma is missing before this.",
  CloseBraceExpected: "A closing } is missing.",
  CloseBracketExpected: "A closing ] is missing.",
  EndOfFileExpected: "There is more text after the end of the JSON.",
  InvalidCommentToken: "Comments are not allowed in this file.",
  UnexpectedEndOfComment: "This comment is never closed with */.",
  UnexpectedEndOfString: "This text lacks its closing quote.",
  UnexpectedEndOfNumber: "This number is cut short.",
  InvalidUnicode: "\\u must be followed by four hexadecimal digits.",
  InvalidEscapeCharacter: "A backslash in text must be doubled.",
  InvalidCharacter: "Text cannot hold a raw tab or control character.",
  "<unknown ParseErrorCode>": "This is not JSON.",
};

/** All that is readable of a JSON text, with positions. `relaxed` allows comments and trailing commas. */
export function parseJsonTree(text: string, relaxed: boolean): { root?: Node; problems: TextProblem[] } {
  // A space in place of the byte order mark keeps every offset.
  const source = text.replace(/^\uFEFF/, " ");
  const tooDeep = offsetPastDepthLimit(source);
  if (tooDeep !== undefined) {
    return { problems: [{ message: `Nested deeper than ${MAX_JSON_DEPTH} levels.`, offset: tooDeep, length: 1 }] };
  }
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: relaxed, disallowComments: !relaxed });
  const problems = errors.map(({ error, offset, length }) => ({
    message: SYNTAX_MESSAGES[printParseErrorCode(error)],
    offset,
    length,
  }));
  return { root, problems };
}

/** An object's properties in the order written, less those that have no value yet. */
export function propertiesOf(object: Node): { name: string; key: Node; value: Node }[] {
  if (object.type !== "object") return [];
  return (object.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ name: String(key.value), key, value }] : [],
  );
}

/** A node's value as `JSON.parse` gives it: `__proto__` is an ordinary key, and the last of two equal keys wins. */
export function valueOf(node: Node): unknown {
  if (node.type === "array") return (node.children ?? []).map(valueOf);
  if (node.type !== "object") return node.value;
  return Object.fromEntries(propertiesOf(node).map(({ name, value }) => [name, valueOf(value)]));
}

/** The node at `path`, or its nearest ancestor that exists. */
export function nearestNode(root: Node, path: Readonly<JsonPath>): { node: Node; exact: boolean } {
  let node = root;
  for (const step of path) {
    const child =
      node.type === "array"
        ? node.children?.[Number(step)]
        : node.children?.findLast((property) => property.children?.[0]?.value === String(step))?.children?.[1];
    if (!child) return { node, exact: false };
    node = child;
  }
  return { node, exact: true };
}

/** The name of the property whose value `node` is. */
export function keyNodeOf(node: Node): Node | undefined {
  return node.parent?.type === "property" ? node.parent.children?.[0] : undefined;
}

function offsetPastDepthLimit(text: string): number | undefined {
  const scanner = createScanner(text, true);
  const open: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text[scanner.getTokenOffset()];
    if (token === "{" || token === "[") open.push(token === "{" ? "}" : "]");
    else if (token === open.at(-1)) open.pop();
    if (open.length > MAX_JSON_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}
