import { countOf } from "../../base/quantities.js";
import { type Completions, NAME_ROLES, type NameRole } from "../log-types.js";
import { quoteField, quoteValue } from "./edit-query.js";
import { ROW_CLASSES, tokensOf } from "./parse-query.js";

/** What the log holds. Each is asked only when the text at the cursor calls for it. */
export interface Vocabulary {
  names(role: NameRole): Map<string, number>;
  /** The values of each `payload.` field in a sample of events. */
  payloadValues(): Map<string, Set<string>>;
  times(): number[];
}

type Item = Completions["items"][number];

const MAX_ITEMS = 50;
const FIELDS: [field: string, detail: string][] = [
  ["agent:", "who wrote the event"],
  ["run:", "the run, such as night-*"],
  ["type:", "the event's type"],
  ["after:", "from this time on"],
  ["before:", "up to this time"],
  ["is:", "failure, unreadable"],
  ["payload.", "a field, such as payload.tokens>500"],
];

export function completeQuery(query: string, cursor: number, vocabulary: Vocabulary): Completions {
  const token = tokensOf(query).find(({ start, end }) => start <= cursor && cursor <= end);
  const start = token ? token.start + Number(token.text.startsWith("-") && cursor > token.start) : cursor;
  const typed = query.slice(start, cursor);
  const after = query.slice(cursor, token?.end ?? cursor);

  const [head, field] =
    /^(payload\."[^"]*"|[^\s:<>=!"]+)(?::?[<>]=?|!?=|:)(?:(?:"(?:[^"\\]|\\.)*"|[^,"]*),)*/i.exec(typed) ?? [];
  if (head === undefined || field === undefined) {
    const end = cursor + /^[^:<>=]*:?/.exec(after)![0].length;
    return { start, end, items: typed.startsWith('"') ? [] : best(fieldItems(typed, vocabulary), typed) };
  }
  const end = cursor + /^[^,]*/.exec(after)![0].length;
  const items = valueItems(field.replaceAll('"', ""), vocabulary);
  return { start: start + head.length, end, items: best(items, typed.slice(head.length).replace(/^"|"$/g, "")) };
}

function fieldItems(typed: string, vocabulary: Vocabulary): Item[] {
  const own = FIELDS.map(([field, detail]): Item => ({ label: field, insert: field, kind: "field", detail }));
  if (typed === "") return own;
  const inPayload = [...vocabulary.payloadValues().keys()].sort();
  const items = inPayload.map((field): Item => ({
    label: `${field}:`,
    insert: `${quoteField(field)}:`,
    kind: "field",
  }));
  return [...own.filter(({ label }) => label !== typed.toLowerCase()), ...items];
}

function* valueItems(field: string, vocabulary: Vocabulary): Generator<Item> {
  const lower = field.toLowerCase();
  const item = (label: string, detail?: string): Item => ({ label, insert: quoteValue(label), kind: "value", detail });
  const role = NAME_ROLES.find((name) => name === lower);
  if (role) {
    const counts = [...vocabulary.names(role)].sort(([, a], [, b]) => b - a);
    for (const [name, count] of counts) yield item(name, countOf(count, "event"));
  } else if (lower === "after" || lower === "before") {
    for (const time of vocabulary.times()) yield item(new Date(time).toISOString());
  } else {
    for (const value of lower === "is" ? ROW_CLASSES : (vocabulary.payloadValues().get(field) ?? [])) yield item(value);
  }
}

/** Those that begin with the text, and then those that hold it. */
function best(items: Iterable<Item>, typed: string): Item[] {
  const wanted = typed.toLowerCase();
  const beginning: Item[] = [];
  const holding: Item[] = [];
  for (const item of items) {
    const at = item.label.toLowerCase().indexOf(wanted);
    if (at === 0 && beginning.push(item) === MAX_ITEMS) break;
    if (at > 0 && holding.length < MAX_ITEMS) holding.push(item);
  }
  return [...beginning, ...holding].slice(0, MAX_ITEMS);
}
