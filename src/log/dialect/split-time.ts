// A time that is kept in two fields: seconds and their nanoseconds, or a date and the time of day.
import { type JsonObject, leavesOf, valueAt } from "../records/parse-json.js";
import { parseTime, type Time } from "./parse-time.js";

export interface SplitTime {
  /** The field that has the role. */
  path: string;
  rest: string;
}

const DATE = /^\d{4}[-/]\d\d[-/]\d\d$/;
const CLOCK = /^\d\d?:\d\d/;
const NANOS_KEY = /(^|[._])(nanos?|nanoseconds|nsecs?|nanos_since_epoch|nanoOfSecond)$/i;
const CLOCK_KEY = /^(time|clock|time_?of_?day|time_?utc|utc_?time)$/i;

/** The field beside `path` that holds the rest of this record's time, if one does. */
export function splitTimeIn(record: JsonObject, path: string): SplitTime | undefined {
  const parent = path.slice(0, path.lastIndexOf(".") + 1);
  const first = valueAt(record, path);
  for (const [rest, value] of leavesOf(record, "", 2)) {
    const key = rest.startsWith(parent) ? rest.slice(parent.length) : ".";
    const isNamed = typeof first === "string" && DATE.test(first) ? CLOCK_KEY.test(key) : NANOS_KEY.test(key);
    if (isNamed && !key.includes(".") && joinTime(first, value)) return { path, rest };
  }
  return undefined;
}

export function joinTime(first: unknown, rest: unknown): Time | undefined {
  if (typeof first !== "string" || !DATE.test(first)) return parseTime([first, rest]);
  return typeof rest === "string" && CLOCK.test(rest) ? parseTime(`${first} ${rest}`) : undefined;
}
