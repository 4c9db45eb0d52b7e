// What the words in a field's name say about its role. A higher rank wins within a record.
import type { Role } from "../log-types.js";
import { wordSet, wordsOf } from "./words.js";

export interface Ranked {
  role: Role;
  rank: number;
}

/** Our own names, which outrank all others. */
export const OWN_FIELDS = { time: "timestamp", agent: "agent_id", run: "run_id", type: "event_type" } as const;

/** Keys that hold a payload, likeliest first. */
export const PAYLOAD_KEYS = wordSet("payload data details detail extra params attributes attrs fields properties body");

/** Under these, keys describe the event as they would at the top level. */
const ENVELOPE_KEYS = wordSet(
  "meta metadata context ctx labels tags resource event evt record header headers envelope timing timestamps clock",
);
/** Under these and a payload's keys, a vague name is as likely to describe what the event is about. */
const CONTENT_KEYS = wordSet("info props msg entry log span");

/** Each role's words, likeliest first. */
const AGENT_WORDS = [
  ...wordSet(`agent actor worker subagent sender author speaker persona bot teammate role node who executor performer
    participant player member assistant peer emitter producer originator initiator writer by`),
];
const RUN_WORDS = [
  ...wordSet(`run session sess workflow pipeline execution conversation conv episode wf trace exec flow experiment mission
    rollout simulation orchestration campaign trial game chat thread job batch`),
];
const TYPE_WORDS = [
  ...wordSet("type event evt ev etype kind topic action op operation cmd command method verb activity name"),
];
const TIME_WORDS = [
  ...wordSet(`timestamp ts time datetime t stamp tstamp at when created epoch unix utc iso asctime dt clock instant
    millis nanos ms on date`),
];

/** These name an agent or run even under a key that is no payload. */
const PLAIN_WORDS = wordSet("agent actor worker run session workflow pipeline execution trace");
export const VAGUE_KEYS = wordSet("role by node author member writer");
/** Alone these are as often a count or a description, and even with `id` they give way to a run in the payload. */
const WEAK_RUN_WORDS = new Set(RUN_WORDS.slice(RUN_WORDS.indexOf("exec")));
const NAME_ENDINGS = [
  ...wordSet(`id name uuid uid guid identifier key slug handle alias username label ref no num number index idx role
    type`),
];
/** They stand before an ending and change nothing: `agent_display_name`. */
const NAME_FILLERS = wordSet("display full short instance");
const TYPE_ENDINGS = [...wordSet("type kind name tag variant")];
const TYPE_QUALIFIERS = wordSet(`event evt ev msg message record entry log hook action op operation span activity cmd
  command method topic type kind rpc`);
const TIME_ENDINGS = wordSet(
  "utc iso iso8601 8601 rfc3339 local unix epoch s sec secs seconds ms millis us micros ns nano nanos str since",
);
/** The keys of an object that is a time. */
const TIME_PARTS = [
  ...wordSet("iso utc date value start ms epoch unix seconds secs sec epochsecond epochseconds secssinceepoch"),
];
const TIME_QUALIFIERS = wordSet(`event log logged record recorded start started begin created creation occurred emitted
  wall time date utc unix epoch iso`);
/** A span is placed at its start, and an event where it happened, not where it was collected. */
const LATER = wordSet("end ended finish finished stop completed updated modified observed received ingested");

/** Somebody or something other than this event's own. */
const OTHER = wordSet(`parent child root target to next prev previous last old new other recipient receiver dest
  destination assigned assignee owner user max min num n total count is has per blocked caused group order sort dry`);
const NOT_NOW = wordSet(`expires expire expiry expiration deadline due until next prev previous last scheduled eta
  elapsed duration timeout birth since valid`);

const TOP_LEVEL = 1000;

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
  if (found?.role === "run" && words.some((word) => WEAK_RUN_WORDS.has(word)) && !words.includes("run")) return found;
  if (found) return { role: found.role, rank: TOP_LEVEL + (key === OWN_FIELDS[found.role] ? 900 : found.rank) };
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
  // A resource's type is that of the machine or service.
  if (inner.role === "type" && parent === "resource") return undefined;
  const inEnvelope = parentWords.some((word) => ENVELOPE_KEYS.has(word));
  const inPayload = parentWords.some((word) => PAYLOAD_KEYS.has(word) || CONTENT_KEYS.has(word));
  const isPlain = inner.role !== "type" && words.some((word) => PLAIN_WORDS.has(word) || word === "timestamp");
  const name = words.join(" ");
  const fits = name === "name" ? parent === "span" : inEnvelope || (inPayload && !VAGUE_KEYS.has(name));
  const rank = inner.rank > TOP_LEVEL ? inner.rank - TOP_LEVEL : Math.ceil(inner.rank / 10);
  return isPlain || fits ? { role: inner.role, rank } : undefined;
}

export function rankPath(path: string): Ranked | undefined {
  const dot = path.indexOf(".");
  return dot < 0 ? rankKey(path) : rankNestedKey(path.slice(0, dot), path.slice(dot + 1));
}

export function isEnvelope(key: string): boolean {
  return ENVELOPE_KEYS.has(key.toLowerCase()) || key === "extra";
}

export function pointsElsewhere(key: string): boolean {
  return wordsOf(key).some((word) => OTHER.has(word));
}

/** Whether a key with no role may be the time, if its value is a date. */
export function mayHoldTime(key: string): boolean {
  return !/^\d+$/.test(key) && !wordsOf(key).some((word) => NOT_NOW.has(word));
}

function endingsOf(role: Role): string[] {
  if (role === "time") return TIME_PARTS;
  return role === "type" ? TYPE_ENDINGS : NAME_ENDINGS;
}

export function rankName(words: string[], heads: string[]): number {
  const ending = words.length > 1 ? NAME_ENDINGS.indexOf(words.at(-1)!) : -1;
  const stem = (ending < 0 ? words : words.slice(0, -1)).filter((word) => ending < 0 || !NAME_FILLERS.has(word));
  const head = heads.indexOf(stem.at(-1) ?? "");
  const qualifiers = stem.slice(0, -1);
  if (head < 0 || qualifiers.some((word) => OTHER.has(word))) return 0;
  const isKindOfThing = ["type", "role"].includes(words.at(-1)!) && ending >= 0;
  if (isKindOfThing && !["agent", "subagent", "worker"].includes(heads[head]!)) return 0;
  if (heads === RUN_WORDS && WEAK_RUN_WORDS.has(heads[head]!) && !words.at(-1)!.endsWith("id")) return 0;
  // Alone these hold what was said, or an address.
  if (ending < 0 && ["assistant", "peer"].includes(heads[head]!)) return 0;
  // `agent_id` comes before `agent`, and that before `agent_name`.
  const endingCost = ending < 0 ? 1 : ending === 0 ? 0 : Math.min(19, ending + 1);
  return 800 - head * 20 - endingCost - (qualifiers.length > 0 ? 50 : 0) - (isKindOfThing ? 200 : 0);
}

function rankType(words: string[]): number {
  if (/^(event|evt|op) (class|category|code|tag|label|key)$/.test(words.join(" "))) return 600;
  const head = TYPE_WORDS.indexOf(words.at(-1) ?? "");
  if (head < 0 || words.join(" ") === "log name") return 0;
  if (words.length === 1) return 800 - head * 20;
  const qualifiers = words.slice(0, -1);
  if (!qualifiers.every((word) => TYPE_QUALIFIERS.has(word))) {
    // `audit_event` is a type. `content_type` and `tool_name` are those of something else.
    return ["event", "action"].includes(words.at(-1)!) && !qualifiers.some((word) => OTHER.has(word)) ? 400 : 0;
  }
  if (qualifiers.includes("event")) return 850 - head;
  return 690 - head;
}

function rankTime(words: string[]): number {
  const stem = words.slice(0, Math.max(1, words.findLastIndex((word) => !TIME_ENDINGS.has(word)) + 1));
  if (stem.some((word) => NOT_NOW.has(word))) return 0;
  const head = TIME_WORDS.indexOf(stem.at(-1) ?? "");
  if (head < 0)
    return stem.length === 1 && /^(start|started|begin|logged|occurred|emitted|wall|now)$/.test(stem[0]!) ? 350 : 0;
  const qualifiers = stem.slice(0, -1);
  const isLater = qualifiers.some((word) => LATER.has(word));
  const qualifierCost = qualifiers.every((word) => TIME_QUALIFIERS.has(word)) ? 100 : isLater ? 500 : 400;
  return 800 - head * 10 - (qualifiers.length > 0 ? qualifierCost : 0) - (words.includes("local") ? 5 : 0);
}
