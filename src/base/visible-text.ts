/* eslint-disable no-control-regex -- finding control characters is the point */
const CONTROLS = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const CONTROLS_THAT_JSON_ALLOWS = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out control and direction characters, so that users' text stays one inert line in a terminal or a label. */
export function visibleText(text: string): string {
  return text.replace(CONTROLS, spelledOut);
}

/** The same for a body of text, which keeps its line breaks and tabs. */
export function visibleLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, visibleText);
}

/** The same for JSON, which keeps its value: these characters can only stand in strings, where an escape means them. */
export function visibleJson(json: string): string {
  return json.replace(CONTROLS_THAT_JSON_ALLOWS, spelledOut);
}

function spelledOut(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
