// What the words of a field's path say about its part in a transition. A higher rank wins within a record.
import { memoized } from "../../base/memoized.js";
import { wordSet, wordsOf } from "../../log/dialect/words.js";

export type Part = "task" | "from" | "to" | "pair" | "status" | "title" | "assignee" | "error";

export interface RankedField {
  part: Part;
  rank: number;
}

const TASK = [
  ...wordSet("task subtask ticket issue card todo workitem item job story work unit step node entity subject"),
];
const NAME = [...wordSet("id key uuid uid ref number no slug name")];
const STATUS = wordSet("status state stage column col lane phase list");
const FROM = wordSet("from old prev previous prior before was src source last");
const TO = wordSet("to new next after now dst dest destination target current curr");
const CHANGE = wordSet("transition change changes move moved");
/** They hold or qualify a field, and say nothing of what it is. */
const FILLERS = wordSet(`payload data details detail event evt meta metadata context ctx attributes attrs fields
  properties props params body extra args info record msg message value`);
const JOINED = /^(from|to|old|new|prev|task|job)(status|state|id|name)$/;

/** Ranks from here up name a status outright, as `from_status` does. Below, `from` and `to` could be anything. */
export const EXPLICIT = 100;
/** The rank of `id`, below every field that has a word for a task. */
export const BARE_ID = 10;

export const rankField = memoized((path): RankedField | undefined => {
  const words = wordsOf(path).flatMap((word) => JOINED.exec(word)?.slice(1) ?? word);
  const said = words.filter((word) => !FILLERS.has(word));
  const found = rankStatus(said) ?? rankTask(said) ?? rankExtra(said);
  // `event_id` and `message.id` are the record's own.
  if (
    found?.part === "task" &&
    said.length === 1 &&
    NAME.includes(said[0]!) &&
    /event|evt|msg|message|record/i.test(path)
  )
    return undefined;
  return found && { ...found, rank: found.rank - (words.length - said.length) / 10 };
});

function rankStatus(words: string[]): RankedField | undefined {
  const rest = words.filter((word) => !STATUS.has(word) && !CHANGE.has(word) && !TASK.includes(word));
  const isExplicit = words.some((word) => STATUS.has(word) || CHANGE.has(word));
  const [side, ending, ...more] = rest;
  if (side === undefined) {
    if (!isExplicit) return undefined;
    return { part: words.some((word) => CHANGE.has(word)) ? "pair" : "status", rank: words.length };
  }
  if (more.length > 0 || (ending !== undefined && ending !== "name")) return undefined;
  // `source_task` is another task.
  if (!isExplicit && TASK.includes(words.at(-1)!)) return undefined;
  const rank = (isExplicit ? 2 * EXPLICIT : 0) + (side === "from" || side === "to" ? 20 : 10);
  return FROM.has(side) ? { part: "from", rank } : TO.has(side) ? { part: "to", rank } : undefined;
}

function rankTask(said: string[]): RankedField | undefined {
  const words = said.filter((word) => !CHANGE.has(word));
  const ending = NAME.indexOf(words.at(-1) ?? "");
  const nouns = ending < 0 ? words : words.slice(0, -1);
  if (nouns.length === 0) return ending === 0 || ending === 1 ? { part: "task", rank: BARE_ID - ending } : undefined;
  if (!nouns.every((word) => TASK.includes(word))) return undefined;
  return { part: "task", rank: 20 * (TASK.length - TASK.indexOf(nouns.at(-1)!)) + (ending < 0 ? 5 : 10 - ending) };
}

function rankExtra(said: string[]): RankedField | undefined {
  const name = said.filter((word) => !TASK.includes(word)).join(" ");
  if (/^(title|description|summary|desc)$/.test(name)) return { part: "title", rank: name === "title" ? 2 : 1 };
  if (/^(assignee|assigned to|owner)( name| id)?$/.test(name)) return { part: "assignee", rank: 1 };
  return /^(error|err)$/.test(name) ? { part: "error", rank: 1 } : undefined;
}
