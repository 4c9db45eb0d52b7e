export interface Time {
  ms: number;
  /** It named no zone, and was taken as UTC. */
  zoneless: boolean;
}

const DATE = String.raw`(\d{4})[-/.](\d\d?)[-/.](\d\d?)`;
const ZONE = String.raw`(Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)`;
const CLOCK = String.raw`(\d\d?)[:-](\d\d)(?:[:-](\d\d)(?:[.,](\d+))?)?(?: ?([AP]M))?(?: ?${ZONE})?`;
const EXTENDED = new RegExp(String.raw`^${DATE}(?:[T _]${CLOCK}(?:Z| [A-Z]{3,4}|\[[\w/+-]+\])??)?$`, "i");
const COMPACT = new RegExp(String.raw`^(\d{4})(\d\d)(\d\d)[T_-]?(\d\d)(\d\d)(\d\d)(?:[.,](\d+))?()${ZONE}?$`, "i");
const EPOCH = /^([1-9]\d{8,18})(?:\.(\d+))?$/;
const DOT_NET = /^\/Date\((\d+)(?:[+-]\d{4})?\)\/$/;
const MONTH_NAME = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;
const PREFIX = new RegExp(String.raw`^\[?(${DATE}[T _]${CLOCK}|\d{10,19}(?:\.\d+)?)(?![\w.])`, "i");

/** Reads a time in any spelling that has one meaning, cut to ms. Small numbers are counters or durations, not times. */
export function parseTime(value: unknown): Time | undefined {
  if (typeof value === "number") return parseEpoch(String(value));
  if (Array.isArray(value)) return parsePair(value);
  if (typeof value !== "string" || value.length > 64) return undefined;
  const text = value.trim();
  const parts = EXTENDED.exec(text) ?? COMPACT.exec(text);
  return (parts && fromParts(parts)) ?? parseEpoch(DOT_NET.exec(text)?.[1] ?? text) ?? parseWithMonthName(text);
}

/** The time that begins the text before a record. */
export function parseTimePrefix(prefix: string): Time | undefined {
  return parseTime(PREFIX.exec(prefix)?.[1]);
}

/** Midnight UTC of a day, or NaN if there is no such day. Year 1 is how Go and .NET write "no time". */
function startOfDay(year: number, month: number, day: number): number {
  const ms = Date.UTC(year, month - 1, day);
  return year >= 1000 && month >= 1 && month <= 12 && new Date(ms).getUTCDate() === day ? ms : NaN;
}

function fromParts(parts: RegExpExecArray): Time | undefined {
  const [, year, month, day, hour = "0", minute = "0", second = "0", fraction = "", half, zone] = parts;
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : Number(hour);
  if (hours > 23 || Number(minute) > 59 || Number(second) > 60) return undefined;
  const seconds = (hours * 60 + Number(minute) - zoneMinutes(zone)) * 60 + Number(second);
  const ms = startOfDay(Number(year), Number(month), Number(day)) + seconds * 1000 + fractionMs(fraction);
  return Number.isNaN(ms) ? undefined : { ms, zoneless: zone === undefined };
}

function zoneMinutes(zone = ""): number {
  const [, sign, hours = "0", minutes = "0"] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

function fractionMs(digits: string): number {
  return Number(digits.slice(0, 3).padEnd(3, "0"));
}

/** The number of digits tells s, ms, µs and ns apart, from 1973 to 2286. Cutting digits avoids rounding. */
function parseEpoch(text: string): Time | undefined {
  const [, whole, fraction = ""] = EPOCH.exec(text) ?? [];
  if (whole === undefined || whole.length % 3 === 2) return undefined;
  const secondsDigits = 9 + (whole.length % 3);
  const ms = Number(whole.slice(0, secondsDigits)) * 1000 + fractionMs(whole.slice(secondsDigits) + fraction);
  return { ms, zoneless: false };
}

function parsePair(pair: unknown[]): Time | undefined {
  if (pair.length !== 2) return undefined;
  // Protocol buffers write 64-bit integers as strings.
  const [seconds, nanos] = pair.map((part) => (typeof part === "string" && /^\d+$/.test(part) ? Number(part) : part));
  if (typeof seconds !== "number" || typeof nanos !== "number") return undefined;
  if (!Number.isInteger(seconds) || seconds < 1e8 || seconds >= 1e10 || !(nanos >= 0 && nanos < 1e9)) return undefined;
  return { ms: seconds * 1000 + Math.floor(nanos / 1e6), zoneless: false };
}

function parseWithMonthName(text: string): Time | undefined {
  if (!MONTH_NAME.test(text) || !/\b\d{4}\b/.test(text) || !/\b\d\d?\b/.test(text)) return undefined;
  const zoneless = !/\b(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d ?[+-]\d\d:?\d\d/.test(text);
  // Web servers join the year and the hour with a colon.
  const spaced = text.replace(/(?<=\/\d{4}):/, " ");
  const ms = Date.parse(zoneless ? `${spaced} UTC` : spaced);
  return Number.isNaN(ms) ? undefined : { ms, zoneless };
}
