// Fields whose names say too little. One is taken only if a log has no better, and its values look the part.
import type { NameRole } from "../log-types.js";
import { type JsonObject, leavesOf, valueAt } from "../records/parse-json.js";
import { PAYLOAD_KEYS, rankKey, rankName, VAGUE_KEYS } from "./field-names.js";
import { wordSet, wordsOf } from "./words.js";

/** These more often name a program or a channel than an agent. */
const ORIGINS = wordSet("source src origin process");
const LAST_RESORTS: Record<NameRole, string[]> = {
  agent: [...wordSet("component from caller operator owner principal identity service"), ...ORIGINS],
  run: [
    ...wordSet(
      "sid rid swarm invocation correlation batch experiment mission campaign chat thread cycle rollout trial job",
    ),
  ],
  type: [
    ...wordSet(
      "category tag what act signal intent performative subject hook lifecycle step stage phase status state to msg message",
    ),
  ],
};

const STATUS_VALUE = /^(pending|queued|todo|new|idle|running|in.progress|done|completed?|failed)$/i;
const SOURCE_LINE = /\.\w+:\d+$/;
const DOER = /(agent|assistant|bot|critic|judge|er|or|ist|yst)([\W_]*\d+)?$|^(agent|worker)/i;
const NO_DOER = /^(user|server|timer|browser|container|docker|other|error)$/i;
/** So few records need not repeat a name. */
const FEW_RECORDS = 4;

export function lastResort(sample: readonly JsonObject[], role: NameRole): string | undefined {
  const paths = new Set(sample.flatMap((record) => [...leavesOf(record, "", 2)].map(([path]) => path)));
  return [...paths]
    .map((path) => ({ path, rank: rankLastResort(role, path) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank)
    .find(({ path }) => looksThePart(role, path, sample))?.path;
}

/** How likely a field is to have the role in a log where no better name does. 0: not at all. */
export function rankLastResort(role: NameRole, path: string): number {
  const words = wordsOf(path);
  if (words.length > 2 || (rankKey(path) && rankKey(path)?.role !== role)) return 0;
  const [first = "", second = ""] = words;
  if (role === "agent" && PAYLOAD_KEYS.has(first) && VAGUE_KEYS.has(second)) return 900;
  if (path.includes(".") && !["id", "name"].includes(second)) return 0;
  if (role === "type" && ["type", "kind", "event", "action"].includes(second)) return 700;
  return rankName(words, LAST_RESORTS[role]);
}

export function isDoer(name: string): boolean {
  return DOER.test(name) && !NO_DOER.test(name);
}

function looksThePart(role: NameRole, path: string, sample: readonly JsonObject[]): boolean {
  const names = sample.map((record) => valueAt(record, path)).filter((value) => typeof value === "string");
  if (names.length < sample.length * 0.6 || !names.every((name) => /^\S{0,64}$/.test(name))) return false;
  const distinct = [...new Set(names)];
  // A new value each time is a request's id, or prose.
  const repeats = distinct.length <= names.length * 0.7;
  if (path === "message") return repeats && distinct.every((name) => /\w[._:]\w/.test(name));
  if (role === "type") return repeats || path !== "msg";
  if (!repeats && names.length > FEW_RECORDS) return false;
  if (role === "run") return repeats || distinct.length === 1;

  // One value throughout is the program's name.
  if (distinct.length < 2 || distinct.some((name) => STATUS_VALUE.test(name) || SOURCE_LINE.test(name))) return false;
  const doers = distinct.filter(isDoer);
  return !wordsOf(path).some((word) => ORIGINS.has(word)) || doers.length * 2 > distinct.length;
}
