import { RANK_BY_VALUE, timeOf } from "../../../../log/dialect/dialect.js";
import { COLON, DOT, QUOTE } from "../../../../log/records/ascii.js";
import { sameBytes, viewOf } from "../../byte-words.js";
import type { Leaf } from "./layout.js";
import type { LineValues } from "./line-values.js";

const USUAL_HOUR = /^\d{4}-\d\d-\d\d[T ]\d\d:00:00(Z|[+-]\d\d:?\d\d)?$/;
const MAX_ZONE_LENGTH = "+01:00".length;
const HOUR_LENGTH = "2026-03-01T03".length;
const SECONDS_DIGITS = 10;

/** Reads the time in one leaf, as the dialect would. The two usual spellings are read from the bytes. */
export class Clock {
  /** The last hour that was read, and its zone after it. */
  private readonly last = Buffer.alloc(32);
  private readonly lastView = viewOf(this.last);
  private zoneLength = -1;
  /** When that hour began in that zone. NaN if they spell no time. */
  private hourBegan = NaN;

  constructor(readonly leaf: Leaf) {}

  /** NaN if it holds none. */
  read(values: LineValues): number {
    const { index, kind, field } = this.leaf;
    const start = values.starts[index]!;
    const end = values.ends[index]!;
    const isText = values.bytes[start] === QUOTE;
    const time = isText ? this.readDate(values, start + 1, end - 1) : this.readEpoch(values, start, end);
    return Number.isNaN(time) ? (timeOf(field!, values.value(index, kind))?.ms ?? NaN) : time;
  }

  private readDate(values: LineValues, start: number, end: number): number {
    const { bytes, view } = values;
    const at = start + HOUR_LENGTH;
    if (end < at + 6 || bytes[at] !== COLON || bytes[at + 3] !== COLON) return NaN;
    const minute = values.digits(at + 1, at + 3);
    const second = values.digits(at + 4, at + 6);
    const zoneAt = bytes[at + 6] === DOT ? values.skipDigits(at + 7) : at + 6;
    if (minute > 59 || second > 59 || zoneAt === at + 7 || zoneAt > at + 16) return NaN;

    const zoneLength = end - zoneAt;
    const isSameHour =
      zoneLength === this.zoneLength &&
      sameBytes(view, start, this.lastView, 0, HOUR_LENGTH) &&
      sameBytes(view, zoneAt, this.lastView, HOUR_LENGTH, zoneLength);
    if (zoneLength > MAX_ZONE_LENGTH) return NaN;
    if (!isSameHour) this.readHour(bytes.toString("latin1", start, at), bytes.toString("latin1", zoneAt, end));
    return this.hourBegan + minute * 60_000 + second * 1000 + milliseconds(values, at + 7, zoneAt);
  }

  private readHour(hour: string, zone: string): void {
    const text = `${hour}:00:00${zone}`;
    this.hourBegan = (USUAL_HOUR.test(text) ? timeOf(this.leaf.field!, text)?.ms : undefined) ?? NaN;
    this.last.write(hour + zone, "latin1");
    this.zoneLength = zone.length;
  }

  /** Seconds with or without a fraction, or a whole number of ms, µs or ns. */
  private readEpoch(values: LineValues, start: number, end: number): number {
    if (this.leaf.field!.ranks[0] === RANK_BY_VALUE) return NaN;
    const point = start + SECONDS_DIGITS;
    const fraction = values.bytes[point] === DOT ? point + 1 : point;
    const length = end - fraction;
    const isUsual = fraction > point ? length <= 7 : length >= 0 && length <= 9 && length % 3 === 0;
    if (!isUsual || values.skipDigits(fraction) !== end) return NaN;
    return values.digits(start, point) * 1000 + milliseconds(values, fraction, end);
  }
}

/** Of the digits of a fraction of a second. */
function milliseconds(values: LineValues, start: number, end: number): number {
  if (end - start >= 3) return values.digits(start, start + 3);
  return values.digits(start, end) * (end - start === 1 ? 100 : 10);
}
