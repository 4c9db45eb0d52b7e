// Where no name in reach gives a role: a field that lies deeper, or one whose values alone give it away.
import type { Role } from "../log-types.js";
import { type JsonObject, leavesOf, valueAt } from "../records/parse-json.js";
import { isEnvelope, mayHoldTime, pointsElsewhere, rankKey, rankNestedKey } from "./field-names.js";
import { isDoer } from "./last-resorts.js";
import { parseTime } from "./parse-time.js";
import { wordsOf } from "./words.js";

const MOST = 0.6;
/** Any ten digits are a time, so a number with no name must lie in the years that logs are from. */
const [EARLIEST, LATEST] = [Date.UTC(2015, 0), Date.UTC(2040, 0)];
const NO_TIME_WORD = /^(id|seq|offset|size|bytes|seed|hash|nonce|count|version)$/;
const OF_SOMETHING_ELSE = /^(tool|model|file|task|provider|logger|module|class|function|service|host|level|status)$/;

export function unnamedField(sample: readonly JsonObject[], role: Role): string | undefined {
  const paths = [...new Set(sample.flatMap((record) => [...leavesOf(record, "", 3)].map(([path]) => path)))];
  const isUsual = (path: string): boolean => valuesAt(sample, path).length >= sample.length * MOST;
  const [inEnvelope] = paths
    .map((path) => ({ path, rank: rankInEnvelope(path, role) }))
    .filter(({ path, rank }) => rank > 0 && isUsual(path))
    .sort((a, b) => b.rank - a.rank);
  const fits = role === "time" ? holdsEpochs : role === "agent" ? holdsAgents : undefined;
  const isFree = (path: string): boolean => !path.includes(".") && !rankKey(path);
  return (
    inEnvelope?.path ??
    (fits && paths.find((path) => isFree(path) && isUsual(path) && fits(path, valuesAt(sample, path))))
  );
}

/** Such as Loguru's `record.extra.agent`: a whole record of the usual kind, wrapped in one more object. */
function rankInEnvelope(path: string, role: Role): number {
  const [outer = "", parent, key, deeper] = path.split(".");
  if (key === undefined || deeper !== undefined || !isEnvelope(outer)) return 0;
  const ranked = rankNestedKey(parent!, key);
  // Under a logger's record, `thread` and `process` are the system's.
  return ranked?.role === role && parent !== "thread" ? ranked.rank : 0;
}

function valuesAt(sample: readonly JsonObject[], path: string): unknown[] {
  return sample.map((record) => valueAt(record, path)).filter((value) => value !== undefined && value !== null);
}

function holdsEpochs(key: string, values: unknown[]): boolean {
  if (!mayHoldTime(key) || wordsOf(key).some((word) => NO_TIME_WORD.test(word))) return false;
  return values.every((value) => {
    const ms = parseTime(value)?.ms ?? 0;
    return ms > EARLIEST && ms < LATEST;
  });
}

function holdsAgents(key: string, values: unknown[]): boolean {
  if (pointsElsewhere(key) || wordsOf(key).some((word) => OF_SOMETHING_ELSE.test(word))) return false;
  const names = [...new Set(values)];
  const doers = names.filter((name) => typeof name === "string" && /^\S{1,64}$/.test(name) && isDoer(name));
  return names.length < values.length && doers.length >= 3 && doers.length >= names.length * 0.75;
}
