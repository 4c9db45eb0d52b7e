// What the words in a field's name say about its role. A higher rank wins within a record.
import type { NameRole, Role } from "../log-types.js";
import { wordSet, wordsOf } from "./words.js";

export interface Ranked {
  role: Role;
  rank: number;
}

/** Our own names, which outrank all others. */
export const OWN_FIELDS = { time: "timestamp", agent: "agent_id", run: "run_id", type: "event_type" } as const;

/** Keys that hold a payload, likeliest first. */
export const PAYLOAD_KEYS = wordSet("payload data details detail extra params attributes attrs fields properties body");

const ENVELOPE_KEYS = wordSet("meta metadata context ctx info labels tags resource event record header envelope props");

/** Each role's words, likeliest first. */
const AGENT_WORDS = [
  ...wordSet(`agent actor worker subagent sender author speaker persona bot teammate role node who executor performer
    participant player member by`),
];
const RUN_WORDS = [
  ...wordSet("run session sess workflow pipeline execution exec conversation conv episode flow trace thread job"),
];
const TYPE_WORDS = [
  ...wordSet("type event evt ev etype kind topic action op operation cmd command method verb activity name"),
];
const TIME_WORDS = [
  ...wordSet("timestamp ts time datetime t stamp tstamp at when date created epoch unix utc iso asctime dt clock"),
];

/** These name an agent or run even under a key that is no payload. */
const PLAIN_WORDS = wordSet("agent actor worker run session workflow pipeline execution trace");
/** Alone these are as often a count, a description or an operating system's thread. */
const NEEDS_ID = wordSet("thread job exec flow");
const NAME_ENDINGS = [...wordSet("id name uuid uid key slug handle label ref role type")];
const TYPE_ENDINGS = [...wordSet("type kind name")];
const TYPE_QUALIFIERS = wordSet("event evt ev msg message record entry log hook action op operation span activity");
const TIME_ENDINGS = wordSet(
  "utc iso iso8601 8601 rfc3339 local unix epoch s sec secs seconds ms millis us micros ns nano nanos str since",
);
const TIME_QUALIFIERS = wordSet(
  "event log logged record recorded start started created creation occurred emitted wall",
);

/** Somebody or something other than this event's own. */
const OTHER = wordSet(`parent child root target to next prev previous last old new other recipient receiver dest
  destination assigned assignee owner user max min num n total count is has per blocked caused group order sort dry`);
const NOT_NOW = wordSet(`expires expire expiry expiration deadline due until next prev previous last scheduled eta
  elapsed duration timeout birth since valid`);

/** The role of a top-level key. */
export function rankKey(key: string): Ranked | undefined {
  const words = wordsOf(key);
  const ranks: Ranked[] = [
    { role: "agent", rank: rankName(words, AGENT_WORDS) },
    { role: "run", rank: rankName(words, RUN_WORDS) },
    { role: "type", rank: rankType(words) },
    { role: "time", rank: rankTime(words) },
  ];
  const found = ranks.find(({ rank }) => rank > 0);
  if (found) return { role: found.role, rank: 1000 + (key === OWN_FIELDS[found.role] ? 900 : found.rank) };
  // A flattened key, such as `data.agent`.
  const dot = key.lastIndexOf(".");
  return dot > 0 ? rankNestedKey(key.slice(0, dot), key.slice(dot + 1)) : undefined;
}

/** The role of a key one level down. Unless it spells out its parent, as `actor.id` does, it ranks below the top level. */
export function rankNestedKey(parent: string, key: string): Ranked | undefined {
  const outer = rankKey(parent);
  const words = wordsOf(key);
  const ending = outer && endingsOf(outer.role).indexOf(words.join(""));
  if (outer && ending !== undefined && ending >= 0) return { role: outer.role, rank: outer.rank - 1 - ending };

  const inner = rankKey(key);
  const parentWords = wordsOf(parent);
  if (!inner || parentWords.some((word) => OTHER.has(word))) return undefined;
  const inPayload = parentWords.some((word) => PAYLOAD_KEYS.has(word) || ENVELOPE_KEYS.has(word));
  const isPlain = inner.role !== "type" && words.some((word) => PLAIN_WORDS.has(word) || word === "timestamp");
  const isVague = ["name", "role", "by", "node", "author", "member"].includes(words.join(" "));
  return isPlain || (inPayload && !isVague) ? { role: inner.role, rank: inner.rank - 1000 } : undefined;
}

export function rankPath(path: string): Ranked | undefined {
  const dot = path.indexOf(".");
  return dot < 0 ? rankKey(path) : rankNestedKey(path.slice(0, dot), path.slice(dot + 1));
}

/** Whether a key with no role may be the time, if its value is a date. */
export function mayHoldTime(key: string): boolean {
  return !/^\d+$/.test(key) && !wordsOf(key).some((word) => NOT_NOW.has(word));
}

const LAST_RESORTS: Record<NameRole, string[]> = {
  agent: [..."emitter producer component from source src origin caller operator owner service process".split(" ")],
  run: [..."correlation batch experiment mission chat cycle rollout trial job".split(" ")],
  type: [..."category tag what step stage phase status state to".split(" ")],
};

/** How likely a top-level key is to have the role in a log where no better name does. 0: not at all. */
export function rankLastResort(role: NameRole, key: string): number {
  const words = wordsOf(key);
  if (role === "type" && words.length === 2 && ["type", "kind", "event", "action"].includes(words[1]!)) return 500;
  return rankName(words, LAST_RESORTS[role]) * Number(words.length <= 2);
}

function endingsOf(role: Role): string[] {
  if (role === "time") return ["iso", "utc", "date", "value", "ms", "epoch", "unix", "seconds", "secssinceepoch"];
  return role === "type" ? TYPE_ENDINGS : NAME_ENDINGS;
}

function rankName(words: string[], heads: string[]): number {
  const ending = words.length > 1 ? NAME_ENDINGS.indexOf(words.at(-1)!) : -1;
  const stem = ending < 0 ? words : words.slice(0, -1);
  const head = heads.indexOf(stem.at(-1) ?? "");
  const qualifiers = stem.slice(0, -1);
  if (head < 0 || qualifiers.some((word) => OTHER.has(word))) return 0;
  const isKindOfThing = ["type", "role"].includes(words.at(-1)!) && ending >= 0;
  if (isKindOfThing && !["agent", "subagent", "worker"].includes(heads[head]!)) return 0;
  if (heads === RUN_WORDS && NEEDS_ID.has(heads[head]!) && words.at(-1) !== "id") return 0;
  // `agent_id` comes before `agent`, and that before `agent_name`.
  const endingCost = ending < 0 ? 1 : ending * 2;
  return 800 - head * 20 - endingCost - (qualifiers.length > 0 ? 50 : 0) - (isKindOfThing ? 200 : 0);
}

function rankType(words: string[]): number {
  const head = TYPE_WORDS.indexOf(words.at(-1) ?? "");
  if (head < 0) return 0;
  if (words.length === 1) return 800 - head * 20;
  const qualifiers = words.slice(0, -1);
  if (!qualifiers.every((word) => TYPE_QUALIFIERS.has(word))) return 0;
  if (qualifiers.includes("event")) return 850 - head;
  return 690 - head;
}

function rankTime(words: string[]): number {
  const stem = words.slice(0, Math.max(1, words.findLastIndex((word) => !TIME_ENDINGS.has(word)) + 1));
  if (stem.some((word) => NOT_NOW.has(word))) return 0;
  const head = TIME_WORDS.indexOf(stem.at(-1) ?? "");
  if (head < 0) return stem.length === 1 && /^(start|started|logged|occurred|now)$/.test(stem[0]!) ? 100 : 0;
  const qualifiers = stem.slice(0, -1);
  const qualifierCost = qualifiers.every((word) => TIME_QUALIFIERS.has(word)) ? 100 : 400;
  return 800 - head * 10 - (qualifiers.length > 0 ? qualifierCost : 0) - (words.includes("local") ? 5 : 0);
}
